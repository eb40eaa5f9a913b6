import { join, sep } from "node:path";
import * as vscode from "vscode";
import { name, publisher } from "../../../package.json";

/**
 * Mocha blames the running test for any uncaught error in the process, which VS Code's own extensions share. Git's
 * throws EPIPE when a test has removed a repository that it is about to ask. Such errors are printed instead.
 */
export function keepForeignErrorsFromMocha(): void {
  const builtIn = join(vscode.env.appRoot, "extensions", sep);
  const ours = join(vscode.extensions.getExtension(`${publisher}.${name}`)!.extensionPath, sep);

  process.setUncaughtExceptionCaptureCallback((error) => {
    const stack = String(error?.stack);
    if (stack.includes(builtIn) && !stack.replaceAll(builtIn, "").includes(ours)) {
      console.log(`    (a built-in extension threw: ${error.message})`);
    } else {
      process.emit("uncaughtException", error);
    }
  });
}
