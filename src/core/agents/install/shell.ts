import { statSync } from "node:fs";
import { delimiter, join, sep } from "node:path";

/** PowerShell takes each of these for an apostrophe. */
const APOSTROPHES = "'‘’‚‛";
const NEEDS_QUOTES = new RegExp(`([${APOSTROPHES}]+)|[^\\w./:@+~${APOSTROPHES}-]+`, "g");

/**
 * A line that both a POSIX shell and PowerShell run, since agents run each other's hooks in shells of their own.
 * PowerShell takes a word that starts with a quote for a string, so only the odd parts are quoted: `C:/Jo' 'Lee/kizu`.
 */
export function commandLine(words: string[]): string {
  const quote = (part: string, apostrophes?: string) => (apostrophes ? `"${part}"` : `'${part}'`);
  // Every Windows shell accepts forward slashes.
  return words.map((word) => word.replaceAll(sep, "/").replace(NEEDS_QUOTES, quote)).join(" ");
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
