import { readSync } from "node:fs";
import { runHook } from "../../core/agents/hooks/hook";
import type { HookRequest } from "../../core/agents/hooks/request";
import { ownCommand } from "../own-command";

export const HOOK_COMMANDS: Record<HookRequest["command"], string> = {
  "hook-post-tool": "for agents: record an edit, and report scars",
  "hook-stop": "for agents: hold a stop while scars are open or rules are broken",
  "hook-log-event": "for agents: only record an event",
};

export function isHookCommand(name: string): name is HookRequest["command"] {
  return Object.hasOwn(HOOK_COMMANDS, name);
}

/** The exit code is always 0: some agents take any other as a veto on the tool. */
export async function hook(command: HookRequest["command"], flags: string[]): Promise<void> {
  const payload = await readInput();
  const { output, notice } = await runHook({
    command,
    payload,
    review: flags.includes("--review"),
    isFallback: flags.includes("--fallback"),
    kizu: ownCommand("kizu"),
    beforeParsing: async () => (await import("../program")).skipWasmOptimisation(),
    cwd: process.cwd(),
    env: process.env,
  });
  if (notice) {
    process.stderr.write(`${notice}\n`);
  }
  // Copilot CLI ignores `systemMessage`, and shows a line of this form instead.
  if (notice && process.env.COPILOT_CLI) {
    process.stdout.write(`${JSON.stringify({ type: "progress", message: notice })}\n`);
  }
  if (output) {
    process.stdout.write(`${JSON.stringify(output)}\n`);
  }
}

/** `process.stdin` takes several milliseconds to load, so it is used only when a direct read gives EAGAIN. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (let chunk, length; (length = readSync(0, (chunk = Buffer.allocUnsafe(65536)))) > 0;) {
      chunks.push(chunk.subarray(0, length));
    }
  } catch (error) {
    const isPending = (error as NodeJS.ErrnoException).code === "EAGAIN";
    chunks.push(...(isPending ? ((await process.stdin.toArray()) as Buffer[]) : []));
  }
  return Buffer.concat(chunks).toString();
}
