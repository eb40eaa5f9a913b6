// Scripts that start our commands. A hook names one of them, because Node's own path changes with each upgrade.
import { chmodSync } from "node:fs";
import { join, resolve } from "node:path";
import { digest } from "../../system/digest";
import { readIfPresent } from "../../system/files";
import { writeAtomically } from "../../storage/write";
import { ownFolder } from "../../system/home";
import { shellWord } from "../../system/shell-word";
import { cmdPath } from "./cmd-path";
import { findProgram } from "./shell";

export interface Launchers {
  /** To be put on a terminal's PATH. */
  folder: string;
  /** The command to connect an agent with. */
  kizu: string[];
}

interface Launch {
  name: string;
  script: string;
  /** Node or Electron executables. The first that exists is used, or else the `node` on the PATH. */
  runtimes: string[];
  /** The editor's launchers tell a command their path, because it cannot start the editor again by itself. */
  isEditor: boolean;
}

/**
 * Writes scripts that start `kanzaki` and `kizu` from `distFolder` for the editor, with the first of `runtimes`.
 * The scripts' paths never change, so hooks keep working when the extension is updated and rewrites them.
 */
export function writeLaunchers(runtimes: string[], distFolder: string, env = process.env): Launchers {
  const folder = join(ownFolder(env), "bin");
  const write = (name: string) =>
    writeLauncher(folder, { name, script: join(distFolder, `${name}.js`), runtimes, isEditor: true });
  write("kanzaki");
  return { folder, kizu: [write("kizu")] };
}

/** A command for hooks that outlasts this Node. `command` is a launcher already, or Node and kizu's script. */
export function lastingCommand(command: string[], env = process.env): string[] {
  const [node, script] = command;
  if (node === undefined || script === undefined) {
    return command;
  }
  // A package manager keeps this link through upgrades. An agent that is started from the desktop may lack its PATH.
  const link = resolve(findProgram("node", env) ?? node);
  const folder = join(ownFolder(env), "launchers", digest(script).slice(0, 8));
  return [writeLauncher(folder, { name: "kizu", script, runtimes: [...new Set([node, link])], isEditor: false })];
}

function writeLauncher(folder: string, launch: Launch): string {
  const shPath = writeScript(join(folder, launch.name), shScript(launch));
  return process.platform === "win32" ? writeScript(`${shPath}.cmd`, cmdScript(launch)) : shPath;
}

/** A version manager deletes global packages with their Node. Then the copy on the PATH runs, unless it is this file. */
function shScript({ name, script, runtimes, isEditor }: Launch): string {
  return `#!/bin/sh
script=${shellWord(script)}
if [ ! -f "$script" ] && other=$(command -v ${name}) && [ ! "$other" -ef "$0" ]; then
  exec "$other" "$@"
fi
for runtime in ${runtimes.map(shellWord).join(" ")} node; do
  [ -x "$runtime" ] && break
done
${isEditor ? 'KIZU_LAUNCHER="$0" ELECTRON_RUN_AS_NODE=1 ' : ""}exec "$runtime" "$script" "$@"
`;
}

function cmdScript({ name, script, runtimes, isEditor }: Launch): string {
  const escaped = (path: string) => cmdPath(path, process.env.USERPROFILE);
  return [
    "@echo off",
    "setlocal",
    // Otherwise cmd looks for a program in the repository first.
    "set NoDefaultCurrentDirectoryInExePath=1",
    ...(isEditor
      ? ['set "KIZU_LAUNCHER=%~f0"', "set ELECTRON_RUN_AS_NODE=1"]
      : // Starting another script does not return to this one.
        [`if not exist "${escaped(script)}" ${name}.cmd %*`]),
    'set "KIZU_RUNTIME=node"',
    ...runtimes.toReversed().map((path) => `if exist "${escaped(path)}" set "KIZU_RUNTIME=${escaped(path)}"`),
    `"%KIZU_RUNTIME%" "${escaped(script)}" %*`,
    "",
  ].join("\r\n");
}

function writeScript(path: string, text: string): string {
  if (readIfPresent(path)?.toString() !== text) {
    writeAtomically(path, text);
  }
  chmodSync(path, 0o755);
  return path;
}
