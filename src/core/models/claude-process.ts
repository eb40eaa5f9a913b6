import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import { ModelError, type CallOptions } from "./model";

/** With a key, it would bill that and not the subscription. The others point it at our project or parent agent. */
const REMOVED_VARIABLES = /^(ANTHROPIC_API_KEY|KANZAKI_.*|GIT_.*|CLAUDECODE|CLAUDE_PROJECT_DIR)$/i;

/** Otherwise "@path" in a diff makes it read that file and send it. */
const FORCED_VARIABLES = { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" };

export interface ClaudeRun extends Partial<CallOptions> {
  env: NodeJS.ProcessEnv;
  input?: string;
  /** Flags that take a file, each with its content. An argument cannot hold a line break on Windows. */
  files?: Record<string, string>;
  /** Where it works, if not in an empty folder. */
  folder?: string;
}

/** Runs the user's own Claude CLI in a new folder, where no project's settings, hooks or programs are found. */
export async function runClaude(args: string[], run: ClaudeRun) {
  const { env, input = "", files = {}, folder, signal, onActivity } = run;
  const { execa } = await import("execa");
  const scratch = mkdtempSync(join(tmpdir(), "kanzaki-claude-"));
  try {
    const fileFlags = Object.entries(files).map(([flag, content]) => {
      writeFileSync(join(scratch, flag), content);
      return `--${flag}=${join(scratch, flag)}`;
    });
    const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !REMOVED_VARIABLES.test(name)));
    const claude = execa("claude", [...args, ...fileFlags], {
      cwd: folder ?? scratch,
      env: { ...inherited, ...FORCED_VARIABLES },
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
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
