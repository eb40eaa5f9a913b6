import { chmodSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../system/files";
import { writeAtomically } from "../../storage/write";
import { ownFolder } from "../../system/home";
import { shellWord } from "../../system/shell-word";

export interface Launchers {
  /** To be put on a terminal's PATH. */
  folder: string;
  /** The command to connect an agent with. */
  kizu: string[];
}

/**
 * Writes scripts that start `kanzaki` and `kizu` from `distFolder` with `runtime`, a Node or Electron executable.
 * The scripts' paths never change, so hooks keep working when the extension is updated and rewrites them.
 */
export function writeLaunchers(runtime: string, distFolder: string, env = process.env): Launchers {
  const folder = join(ownFolder(env), "bin");
  const isWindows = process.platform === "win32";
  for (const name of ["kanzaki", "kizu"]) {
    const words = [runtime, join(distFolder, `${name}.js`)];
    writeScript(join(folder, name), shScript(words));
    if (isWindows) {
      writeScript(join(folder, `${name}.cmd`), cmdScript(words));
    }
  }
  return { folder, kizu: [join(folder, isWindows ? "kizu.cmd" : "kizu")] };
}

/** KIZU_LAUNCHER tells a command how it can be started again. */
function shScript(words: string[]): string {
  return `#!/bin/sh\nKIZU_LAUNCHER="$0" ELECTRON_RUN_AS_NODE=1 exec ${words.map(shellWord).join(" ")} "$@"\n`;
}

function cmdScript(words: string[]): string {
  // cmd reads a script in the console's code page, which may not have the letters of the user's name.
  const { USERPROFILE = "\0" } = process.env;
  const quoted = words.map((word) => `"${word.replaceAll("%", "%%").replace(USERPROFILE, "%USERPROFILE%")}"`);
  const lines = ["@echo off", "setlocal", 'set "KIZU_LAUNCHER=%~f0"', "set ELECTRON_RUN_AS_NODE=1"];
  return [...lines, `${quoted.join(" ")} %*`, ""].join("\r\n");
}

function writeScript(path: string, text: string): void {
  if (readIfPresent(path)?.toString() !== text) {
    writeAtomically(path, text);
  }
  chmodSync(path, 0o755);
}
