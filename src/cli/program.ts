import nodeModule from "node:module";
import type { Command } from "commander";
import { hasErrno, KanzakiError } from "../core/system/error";
import { printable } from "../core/system/text";

/** Optimising a tree-sitter grammar takes longer than a command does, and Node waits for it before it exits. */
export async function skipWasmOptimisation(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
}

/** Runs the chosen command. A refusal or a failed system call is one message; only a bug shows its stack. */
export async function runProgram(program: Command): Promise<void> {
  // Compiling is a third of a cached review. Node 22 and later can keep the result.
  (nodeModule as { enableCompileCache?: () => void }).enableCompileCache?.();

  // Under `| head`, the review still ends with its own exit code.
  process.stdout.on("error", (error) => {
    if (!hasErrno(error, "EPIPE")) {
      throw error;
    }
  });

  try {
    // Left to itself, commander miscounts the arguments when Electron runs as Node.
    await program.parseAsync(process.argv);
  } catch (error) {
    if (!(error instanceof KanzakiError || (error instanceof Error && "syscall" in error))) {
      throw error;
    }
    for (const line of error.message.split("\n")) {
      process.stderr.write(`error: ${printable(line)}\n`);
    }
    process.exitCode = 1;
  }
}
