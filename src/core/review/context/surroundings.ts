// The lines of a changed file that are shown around its changes.
import type { LineSpan } from "../../syntax/shape";
import type { DiffLine } from "../../text/compare-lines";
import { merged, numbersFrom } from "./excerpt";
import { wordsIn } from "./names";
import { single, surroundingsOf, type SourceFile } from "./source-file";

const SHORT_FILE_LINES = 120;

/** A short file whole. In a long one, what encloses each changed line, and the imports that those lines use. */
export function surroundingsFor(source: SourceFile, changed: DiffLine[]): LineSpan[] {
  const { lines, imports } = source;
  if (lines.length <= SHORT_FILE_LINES) {
    // Lines that were removed from the end stand after the last.
    return [{ start: 1, end: lines.length + 1 }];
  }
  const isEdge = ({ number }: DiffLine, index: number) =>
    changed[index - 1]?.number !== number - 1 || changed[index + 1]?.number !== number + 1;
  const numbers = new Set(changed.filter(isEdge).map(({ number }) => Math.min(number, lines.length)));
  const spans = [...numbers].flatMap((line) => [{ start: line - 10, end: line + 10 }, ...surroundingsOf(source, line)]);
  const words = new Set(changed.flatMap(({ text }) => wordsIn(text)));
  const isUsed = (line: number) =>
    wordsIn(lines[line - 1] ?? "").some(
      (word) => words.has(word) && !/^(import|from|const|type|use|as|require)$/.test(word),
    );
  const usedImports = imports.flatMap(({ start, end }) => {
    const used = numbersFrom(start, end).filter(isUsed);
    return used.length > 0 ? [start, ...used, end].map(single) : [];
  });
  const all = [
    ...spans,
    ...usedImports,
    ...changed.filter(({ kind }) => kind === "added").map(({ number }) => single(number)),
  ];
  return merged(all);
}
