import { join, sep } from "node:path";
import * as vscode from "vscode";

/**
 * Mocha blames the running test for any uncaught error in the process, which VS Code's own extensions share. Git's
 * throws EPIPE whenever git fails before it has been sent its input. Such errors are printed instead.
 */
export function keepForeignErrorsFromMocha(): void {
  const builtIn = join(vscode.env.appRoot, "extensions", sep);

  process.setUncaughtExceptionCaptureCallback((error) => {
    // Not the whole stack, which also names whoever awaits that extension.
    const thrower = /^\s+at (?!.*\bnode:).*/m.exec(error?.stack ?? "")?.[0];
    if (thrower?.includes(builtIn)) {
      console.log(`    (a built-in extension threw: ${error.message})`);
    } else {
      process.emit("uncaughtException", error);
    }
  });
}
