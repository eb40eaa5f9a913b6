// How closely two files are tied, which decides whose `parse` a call to `parse` means.
import { posix } from "node:path";
import { grammarOf } from "../../syntax/outline";
import { memoize } from "../../system/memoize";
import { wordsIn } from "./names";
import type { SourceFile } from "./source-file";

/** From the closest. */
export const NEARNESS = {
  sameFile: 0,
  imported: 1,
  inImportedFolder: 2,
  sameFolder: 3,
  besideImported: 4,
  elsewhere: 5,
};

interface Import {
  names: Set<string>;
  /** Its path, in parts. A relative one starts at the repository's root. */
  parts: string[];
  isRelative: boolean;
}

const withoutExtension = (path: string) => path.replace(/(\.d)?\.\w{1,6}$/, "");
const moduleOf = (path: string) => withoutExtension(path).replace(/\/(index|__init__|mod|lib)$/, "");

export const importsOf = memoize(({ path, lines, imports }: SourceFile): Import[] =>
  imports.map(({ start, end }) => {
    const text = lines.slice(start - 1, end).join(" ");
    const quoted = /["'<]([^"'>]+)["'>]/.exec(text)?.[1];
    const isRelative = quoted?.startsWith(".") ?? false;
    const target = quoted && moduleOf(isRelative ? posix.join(posix.dirname(path), quoted) : quoted);
    return { names: new Set(wordsIn(text)), parts: target ? target.split("/") : wordsIn(text).slice(1), isRelative };
  }),
);

/** With `name`, only the import that brings in that name counts, if there is one. */
export function nearness(from: SourceFile, path: string, name = ""): number {
  if (path === from.path) {
    return NEARNESS.sameFile;
  }
  const naming = importsOf(from).filter(({ names }) => names.has(name));
  const target = moduleOf(path);
  const parts = target.split("/");
  let closest = posix.dirname(path) === posix.dirname(from.path) ? NEARNESS.sameFolder : NEARNESS.elsewhere;
  for (const { parts: wanted, isRelative } of naming.length > 0 ? naming : importsOf(from)) {
    const [file, folder] = [parts.at(-1) ?? "", parts.at(-2) ?? ""];
    if (isRelative ? wanted.join("/") === target : wanted.includes(file) && wanted.includes(folder)) {
      return NEARNESS.imported;
    }
    if (
      isRelative
        ? target.startsWith(`${wanted.join("/")}/`)
        : wanted.slice(-2).some((it) => it === file || it === folder)
    ) {
      closest = NEARNESS.inImportedFolder;
    } else if (isRelative && wanted.slice(0, -1).join("/") === posix.dirname(path)) {
      closest = Math.min(closest, NEARNESS.besideImported);
    }
  }
  return closest;
}

/** How many folders two paths share. */
export function sharedDepth(one: string, other: string): number {
  const parts = other.split("/");
  return one.split("/").findIndex((part, index) => part !== parts[index]);
}

export function isSameLanguage(one: string, other: string): boolean {
  const familyOf = (path: string) => (isScript(path) ? "script" : (grammarOf(path) ?? posix.extname(path)));
  return familyOf(one) === familyOf(other);
}

const isScript = (path: string) => /\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(path);

/** Whether a file can use another's name only by importing it. */
export function needsImports(path: string): boolean {
  return isScript(path) || grammarOf(path) === "python";
}
