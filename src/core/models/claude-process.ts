import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import { ModelError, type Call } from "./model";

/** A key would be billed in place of the subscription. The rest tie it to the project or the agent that runs us. */
const WITHHELD = /^(ANTHROPIC_API_KEY|KANZAKI_.*|GIT_.*|CLAUDECODE|CLAUDE_PROJECT_DIR)$/i;

const PINNED = {
  // Otherwise "@path" in a diff makes it read that file and send it.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  // Retries are the caller's, who counts them.
  CLAUDE_CODE_MAX_RETRIES: "0",
};

interface ClaudeRun extends Partial<Call> {
  env: NodeJS.ProcessEnv;
  input?: string;
  /** Written to its folder first. */
  files?: Record<string, string>;
}

/** Runs the user's own Claude CLI in a new folder, where no project's settings, hooks or programs are found. */
export async function runClaude(args: string[], { env, input = "", files = {}, signal, onActivity }: ClaudeRun) {
  const { execa } = await import("execa");
  const cwd = mkdtempSync(join(tmpdir(), "kanzaki-claude-"));
  try {
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(cwd, name), content);
    }
    const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));
    const claude = execa("claude", args, {
      cwd,
      env: { ...inherited, ...PINNED },
      extendEnv: false,
      input,
      cancelSignal: signal,
      reject: false,
    });
    claude.stdout.on("data", () => onActivity?.());

    const { stdout, stderr, code, isCanceled } = await claude;
    if (code === "ENOENT" && !isCanceled) {
      throw new ModelError(
        "denied",
        t`The Claude CLI was not found. Install it, and make sure that claude is on the PATH.`,
      );
    }
    return { stdout, stderr };
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}
