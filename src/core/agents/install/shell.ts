import { statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { shellWord } from "../../system/shell-word";
import type { Agent } from "../agents";

/** Quotes `words` for the agent's shell. */
export function commandLine(words: string[], { windowsShell }: Agent): string {
  if (process.platform !== "win32") {
    return words.map(shellWord).join(" ");
  }
  // Every Windows shell accepts forward slashes. PowerShell needs `&` before a quoted program.
  const slashed = words.map((word) => word.replaceAll("\\", "/"));
  const line = slashed.map(shellWord).join(" ");
  return windowsShell === "powershell" && line.includes("'")
    ? `& ${slashed.map((word) => (/^[\w-]+$/.test(word) ? word : `'${word.replace(/['‘’]/g, "$&$&")}'`)).join(" ")}`
    : line;
}

export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const names = process.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => names.map((it) => join(folder, it))).find(isFile);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
