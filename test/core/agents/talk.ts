import { randomUUID } from "node:crypto";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runHook } from "../../../src/core/agents/hooks/hook";
import type { HookRequest } from "../../../src/core/agents/hooks/request";
import { addScar, type ScarRequest } from "../../../src/core/scars/actions/add";
import { listOperations } from "../../../src/core/watch/stream/operations";
import type { Files, Repo } from "../../support/repo";
import { open } from "../scars/open";

export { open };

export async function leaveScar(repo: Repo, path: string, line: number, words: Partial<ScarRequest> = {}) {
  return addScar(await open(repo), { path, line, kind: "ask", ...words });
}

export const operationsIn = async (repo: Repo) => listOperations(await open(repo));

/** Returns once a new file would have a later time than those written so far. */
function nextFileTime({ home }: Repo): void {
  const path = join(home, "clock");
  const now = () => (writeFileSync(path, ""), statSync(path).ctimeMs);
  for (const start = now(); now() === start;);
}

/** Sends the hooks what Claude Code sends them. */
export class Talk {
  readonly id = randomUUID();

  constructor(
    readonly repo: Repo,
    public options: { review?: boolean; env?: object } = {},
  ) {}

  async send(command: HookRequest["command"], fields: object, extra: Partial<HookRequest> = {}): Promise<any> {
    const { review = false, env } = this.options;
    const payload = JSON.stringify({ session_id: this.id, cwd: this.repo.root, ...fields });
    const request = {
      command,
      payload,
      review,
      kizu: ["kizu"],
      cwd: this.repo.home,
      env: { ...this.repo.env, ...env },
      ...extra,
    };
    // A real hook is a process, so the file system's clock ticks between it and the steps around it.
    nextFileTime(this.repo);
    const { output } = await runHook(request);
    nextFileTime(this.repo);
    return output;
  }

  prompt(prompt = "Go on.") {
    return this.send("hook-log-event", { hook_event_name: "UserPromptSubmit", prompt });
  }

  /** Returns what the agent is told. */
  async edit(path: string, content: Files[string]): Promise<string | undefined> {
    const call = { tool_name: "Write", tool_use_id: randomUUID(), tool_input: { file_path: this.repo.path(path) } };
    await this.send("hook-log-event", { hook_event_name: "PreToolUse", ...call });
    this.repo.write({ [path]: content });
    const output = await this.send("hook-post-tool", { hook_event_name: "PostToolUse", ...call });
    return output?.systemMessage ?? output?.hookSpecificOutput.additionalContext;
  }

  /** Returns what the agent is told. */
  async shell(files: Files): Promise<string | undefined> {
    this.repo.write(files);
    const output = await this.send("hook-post-tool", { hook_event_name: "PostToolUse", tool_name: "Bash" });
    return output?.hookSpecificOutput.additionalContext;
  }

  /** A shell command that does `work`. One that is interrupted has no hook after it. */
  async run(command: string, work: () => unknown, { isInterrupted = false } = {}): Promise<void> {
    const call = { tool_name: "Bash", tool_use_id: randomUUID(), tool_input: { command } };
    await this.send("hook-log-event", { hook_event_name: "PreToolUse", ...call });
    await work();
    if (!isInterrupted) {
      await this.send("hook-post-tool", { hook_event_name: "PostToolUse", ...call });
    }
  }

  /** Where it is sent back to, as `path:line`, with the branch if it is on another. */
  async blamed(): Promise<string[]> {
    const { reason = "", systemMessage } = await this.stop();
    return reason.match(/(?<=^- ).*?(?= breaks the rule)/gm) ?? (systemMessage ? [systemMessage] : []);
  }

  async stop(fields = {}): Promise<{ reason?: string; systemMessage?: string }> {
    return (await this.send("hook-stop", { hook_event_name: "Stop", ...fields })) ?? {};
  }
}
