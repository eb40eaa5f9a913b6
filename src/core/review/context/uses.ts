// Finds who relies on what a file changed.
import { posix } from "node:path";
import type { Match } from "../../git/grep";
import { declaredName, type LineSpan } from "../../syntax/shape";
import { groupBy } from "../../system/group-by";
import { memoize } from "../../system/memoize";
import { isSourcePath, isTest } from "../../system/source-paths";
import { isDistinctive, type ChangedName } from "./names";
import { isSameLanguage, sharedDepth } from "./nearness";
import { escaped } from "./patterns";
import { blockOpeners, declarationsAround, declarationsNamed, single, type SourceFile } from "./source-file";

/** The files to read for uses of a name, the likeliest first. */
export function likelyUsers(
  file: SourceFile,
  { name, change }: ChangedName,
  matches: Match[],
  mostFiles: number,
): string[] {
  const byPath = groupBy(matches, ({ path }) => path);
  const declaresItsOwn = (path: string) =>
    change !== "removed" &&
    path !== file.path &&
    isSameLanguage(path, file.path) &&
    (byPath.get(path) ?? []).some(
      ({ text }) =>
        /\b(function|def|fn|const|let|class)\s/.test(text) &&
        declaredName(text) === name &&
        !/require|import/.test(text),
    );
  const remoteness = (path: string) =>
    path === file.path ? -Infinity : 100 * Number(isTest(path)) - sharedDepth(path, file.path);
  return [...byPath.keys()]
    .filter((path) => !/(^|\/)change(log|s)\b/i.test(path) && !declaresItsOwn(path))
    .map((path) => ({ path, distance: remoteness(path) }))
    .sort((a, b) => a.distance - b.distance || 0)
    .slice(0, mostFiles * (isDistinctive(name) ? 1 : 4))
    .map(({ path }) => path);
}

const textOf = memoize((lines: string[]) => lines.join("\n"));

/** A common word means the changed one only in its own package, or in code that names its module or its owner. */
export function mayMean(file: SourceFile, name: string, path: string, lines: string[]): boolean {
  if (path === file.path) {
    return true;
  }
  const { dir, name: stem } = posix.parse(file.path);
  const folder = posix.basename(dir);
  const line = declarationsNamed(file, name)[0]?.line ?? 0;
  const owners = declarationsAround(file, line).filter((it) => it.kind === "type" && it.name !== name);
  const module = escaped(/^(index|__init__|mod|lib)\b/.test(stem) ? folder : stem);
  const clues = [
    String.raw`["'<](.*/)?${module}(/index)?(\.\w+)?["'>]`,
    String.raw`^\s*(from|import|use|using) .*\b${module}\b`,
    String.raw`\b(${module}|${escaped(folder)})(\.|::)${escaped(name)}\b`,
    ...owners.map((it) => String.raw`\b${escaped(it.name)}\b`),
  ];
  const isSamePackage = posix.dirname(path) === (dir || ".") && /\.(go|java|cs|kt|c|cc|cpp|h|rb|php)$/.test(path);
  const isCode = isSourcePath(path) && isSameLanguage(path, file.path);
  return isSamePackage || (isCode && new RegExp(clues.join("|"), "m").test(textOf(lines)));
}

/** A use in brief is its line. In full it has the lines nearby, and those that it stands under. */
export function viewsOfUse(lines: string[], line: number): [brief: LineSpan[], full: LineSpan[]] {
  const isImport = /^\s*(import|from|use)\b|^\s*[\w$]+,?$/.test(lines[line - 1] ?? "");
  const full = [{ start: line - 3, end: line + 5 }, ...blockOpeners(lines, line, 1)];
  return [[single(line)], isImport ? [single(line)] : full];
}
