import { spawn } from "node:child_process";
import { join } from "node:path";
import type { Repo } from "./repo";

export const KANZAKI = join(__dirname, "../../dist/kanzaki.js");

interface RunOptions {
  env?: Record<string, string>;
  /** From the repository's root. */
  cwd?: string;
  input?: string;
  onOutput?: (stdoutSoFar: string) => void;
  /** Once this resolves, the program and its children are sent that signal, as by a terminal. */
  stopWith?: Promise<NodeJS.Signals>;
}

/** Runs a program without blocking, so that a model server in this process can answer it. */
export function run(
  repo: Repo,
  [program, ...args]: string[],
  { env, cwd = "", input = "", onOutput, stopWith }: RunOptions = {},
) {
  const options = { cwd: repo.path(cwd), env: { ...repo.env, ...env }, detached: stopWith !== undefined };
  // Windows starts npm, and the commands that it installs, only through its shell.
  const child =
    process.platform === "win32" && /^npm$|\.cmd$/.test(program)
      ? spawn([program, ...args.map((word) => `"${word}"`)].join(" "), { ...options, shell: true })
      : spawn(program, args, options);
  void stopWith?.then((signal) => process.kill(-child.pid!, signal));
  let stdout = "";
  let stderr = "";
  child.stdin.on("error", () => {}).end(input);
  child.stdout.setEncoding("utf8").on("data", (text) => {
    stdout += text;
    onOutput?.(stdout);
  });
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) =>
    child.on("error", reject).on("close", (code) => resolve({ code, stdout, stderr })),
  );
}

/** Runs the built command. */
export function kanzaki(repo: Repo, args: string[], options?: RunOptions) {
  return run(repo, [process.execPath, KANZAKI, ...args], options);
}
