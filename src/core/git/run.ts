import { Readable } from "node:stream";
import { t } from "@vscode/l10n";
import { simpleGit, type SimpleGit } from "simple-git";
import { KanzakiError, messageOf } from "../system/error";

/** How to start git. */
export interface Git {
  binary: string;
  cwd: string;
  env: Record<string, string>;
  signal?: AbortSignal;
}

/** The settings that the environment passes to git. Gemini CLI and Copilot set some. */
function configKeysIn(env: Git["env"]): string[] {
  return Object.entries(env).flatMap(([name, key]) => (name.startsWith("GIT_CONFIG_KEY_") ? key : []));
}

function client(git: Git, input?: string): SimpleGit {
  return simpleGit({
    baseDir: git.cwd,
    binary: git.binary,
    abort: git.signal,
    input: () => input,
    // The environment and the binary are the user's own; a repository has no say in either.
    allowEnvironment: Object.keys(git.env),
    unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true },
    allowConfig: ["core.quotePath", "core.bigFileThreshold", ...configKeysIn(git.env)],
    // By default, output still on its way 50 ms after the exit is dropped, and a silent failure is a success.
    completion: { onExit: false },
    errors: (error, { exitCode, stdErr }) =>
      exitCode === 0 ? error : new Error(Buffer.concat(stdErr).toString() || `exit code ${exitCode}`),
  })
    .env(git.env)
    .outputHandler(endWithEmptyChunk);
}

/** simple-git waits 50 ms more for a command that printed nothing, even after its output has closed. */
function endWithEmptyChunk(_command: string, output: NodeJS.ReadableStream): void {
  output.once("end", () => output.emit("data", Buffer.alloc(0)));
}

export function gitNotFound(): KanzakiError {
  return new KanzakiError("git-failed", t`Git was not found. Install it, and make sure that it is on the PATH.`);
}

async function withPlainErrors<Output>(git: Git, run: () => Promise<Output>): Promise<Output> {
  try {
    return await run();
  } catch (error) {
    git.signal?.throwIfAborted();
    const message = messageOf(error)
      .replace(/^Error: /, "")
      .trim();
    if (/spawn .* (ENOENT|EACCES)/.test(message)) {
      throw gitNotFound();
    }
    if (/not a git repository/i.test(message)) {
      throw new KanzakiError("no-repository", `git: ${message}`);
    }
    // When git has advice of its own, it gives it on further lines.
    const advice = /^fatal: .*$/.test(message)
      ? `\n${t`Run git status in the repository, and repair what git reports.`}`
      : "";
    throw new KanzakiError("git-failed", `git: ${message}${advice}`);
  }
}

export function runGit(git: Git, args: string[], input?: string): Promise<string> {
  return withPlainErrors(git, () => client(git, input).raw(args));
}

/** Stops git, and resolves to nothing, once it has printed more than `maxBytes`. */
export async function runGitWithin(
  git: Git,
  args: string[],
  maxBytes: number,
  input?: string,
): Promise<string | undefined> {
  let bytes = 0;
  const counting = client(git, input).outputHandler((command, output) => {
    endWithEmptyChunk(command, output);
    // A signal would reach only the launcher that Git for Windows has. A closed pipe reaches git itself.
    output.on("data", (chunk: Buffer) => {
      if ((bytes += chunk.length) > maxBytes && output instanceof Readable) {
        output.destroy();
      }
    });
  });
  try {
    const output = await withPlainErrors(git, () => counting.raw(args));
    return bytes > maxBytes ? undefined : output;
  } catch (error) {
    if (bytes > maxBytes) {
      return undefined;
    }
    throw error;
  }
}

/** For a command run with `-z`. */
export async function runGitForList(git: Git, args: string[], input?: string): Promise<string[]> {
  return (await runGit(git, args, input)).split("\0").slice(0, -1);
}

export function runCatFile(git: Git, mode: string | string[], objects: string[]): Promise<Buffer> {
  if (objects.length === 0) {
    return Promise.resolve(Buffer.alloc(0));
  }
  return withPlainErrors(
    git,
    () => client(git, `${objects.join("\n")}\n`).binaryCatFile([mode, "--buffer"].flat()) as Promise<Buffer>,
  );
}
