import nodeModule from "node:module";
import type { Command } from "commander";
import { hasErrno, KanzakiError, messageOf } from "../core/system/error";
import { printable } from "../core/text/printable";

/** Optimising a tree-sitter grammar takes longer than a command does, and Node waits for it before it exits. */
export async function skipWasmOptimisation(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
}

/** Runs the chosen command. A refusal or a failed system call is one message; only a bug shows its stack. */
export async function runProgram(program: Command): Promise<void> {
  // Compiling is a quarter of a cached review. Node 22 and later can keep the result.
  (nodeModule as { enableCompileCache?: () => void }).enableCompileCache?.();

  // A write past the file size limit should just fail. Without a listener, the lock library ends the process.
  process.on("SIGXFSZ", () => undefined);
  process.stdout.on("error", onOutputError);
  // If standard error fails, there is nowhere to report it.
  process.stderr.on("error", () => undefined);

  try {
    // Left to itself, commander miscounts the arguments when Electron runs as Node.
    await program.parseAsync(process.argv);
  } catch (error) {
    if (!(error instanceof KanzakiError || (error instanceof Error && "syscall" in error))) {
      throw error;
    }
    fail(isFolderGone(error) ? "The current folder no longer exists. Change to one that does." : messageOf(error));
  }
}

/** Under `| head`, the review still ends with its own exit code. Any other failure to print is an error. */
function onOutputError(error: Error): void {
  if (!hasErrno(error, "EPIPE", "EOF")) {
    fail(messageOf(Object.assign(error, { path: "the output" })));
    process.exit();
  }
}

function isFolderGone(error: Error): boolean {
  return "syscall" in error && error.syscall === "uv_cwd";
}

function fail(message: string): void {
  for (const line of message.split("\n")) {
    process.stderr.write(`error: ${printable(line)}\n`);
  }
  process.exitCode = 1;
}
