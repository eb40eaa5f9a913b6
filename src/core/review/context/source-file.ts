// A file with its outline, and the parts of it that are worth showing.
import { lineText, readBlocks } from "../../rules";
import { outlineOf } from "../../syntax/outline";
import type { Declaration, LineSpan, Outline } from "../../syntax/shape";
import { groupBy } from "../../system/group-by";
import { memoize, memoizeBy } from "../../system/memoize";
import { isTest } from "../../system/source-paths";

export interface SourceFile extends Outline {
  path: string;
  lines: string[];
}

/** A longer function is shown in part: the next one inside it, or the lines nearby. */
const LONGEST_ENCLOSING = 200;
/** The function that a line is directly in may be longer. */
const LONGEST_INNERMOST = 400;
const LONGEST_TEST = 50;
const NEARBY_LINES = 30;
const LONGEST_DEFINITION = 80;

export const sourceFileOf = memoizeBy(async (lines: string[], path: string): Promise<SourceFile> => {
  const outline = /\.(md|mdx|markdown)$/i.test(path) ? outlineOfMarkdown(lines) : await outlineOf(path, lines);
  return { path, lines, ...outline };
});

/** Each section runs to the next heading of any level. Those of the levels above it take it in. */
function outlineOfMarkdown(lines: string[]): Outline {
  const headings = readBlocks(lines)
    .filter(({ kind }) => kind === "heading")
    .map(({ start }) => ({ line: start + 1, level: /^\s*(#*)/.exec(lines[start] ?? "")?.[1]?.length ?? 0 }));
  const declarations = headings.map(({ line, level }, index): Declaration => {
    let next = index + 1;
    while ((headings[next]?.level ?? 0) > level) {
      next++;
    }
    const end = (headings[next]?.line ?? lines.length + 1) - 1;
    return { kind: "section", name: lineText(lines[line - 1] ?? ""), start: line, line, end };
  });
  return { declarations, imports: [] };
}

export const lengthOf = ({ start, end }: LineSpan) => end - start + 1;
export const isWithin = ({ start, end }: LineSpan, line: number) => start <= line && line <= end;
export const single = (line: number): LineSpan => ({ start: line, end: line });

/** Outermost first. */
export function declarationsAround(file: SourceFile, line: number): Declaration[] {
  return declarationsByLine(file)[line] ?? [];
}

const declarationsByLine = memoize(({ declarations }: SourceFile) => {
  const byLine: Declaration[][] = [];
  for (const declaration of declarations) {
    for (let line = declaration.start; line <= declaration.end; line++) {
      (byLine[line] ??= []).push(declaration);
    }
  }
  return byLine;
});

export function declarationsNamed(file: SourceFile, name: string): Declaration[] {
  return declarationsByName(file).get(name) ?? [];
}

const declarationsByName = memoize(({ declarations }: SourceFile) => groupBy(declarations, ({ name }) => name));

/** The outermost function around a line that is short enough to show. In a test file, that is one case and not its suite. */
export function functionAround(file: SourceFile, line: number): Declaration | undefined {
  const longest = isTest(file.path) ? LONGEST_TEST : LONGEST_ENCLOSING;
  return declarationsAround(file, line).find((it) => it.kind === "function" && lengthOf(it) <= longest);
}

/** The function, member or section around a line, and the first line of each declaration around that. */
export function surroundingsOf(file: SourceFile, line: number): LineSpan[] {
  const around = declarationsAround(file, line);
  const fitting = around.filter((it) => lengthOf(it) <= LONGEST_ENCLOSING);
  const functions = around.filter(({ kind }) => kind === "function");
  const innermost = functions
    .slice(-1)
    .find((it) => lengthOf(it) <= (isTest(file.path) ? 2 * LONGEST_TEST : LONGEST_INNERMOST));
  const unit =
    functionAround(file, line) ??
    innermost ??
    (functions.length > 0 ? undefined : (fitting.findLast((it) => it.kind !== "value") ?? fitting[0]));
  const isInLongFunction = functions.some((it) => it.name !== "" && !fitting.includes(it));
  return [
    ...(unit ? [unit] : []),
    ...(isInLongFunction ? [{ start: line - NEARBY_LINES, end: line + NEARBY_LINES }] : []),
    ...around.map((it) => signatureOf(file, it)),
    ...blockOpeners(file.lines, line, around[0]?.line ?? line),
  ];
}

/** The conditions and loops that a line stands under, by their indentation. */
export function blockOpeners(lines: string[], line: number, top: number): LineSpan[] {
  const openers: LineSpan[] = [];
  let indent = lines[line - 1]?.search(/\S/) ?? 0;
  for (let above = line - 1; above >= top && indent > 0; above--) {
    const own = lines[above - 1]?.search(/\S/) ?? -1;
    if (own >= 0 && own < indent) {
      openers.push(single(above));
      indent = own;
    }
  }
  return openers;
}

/** From a declaration's first line to the one that opens its body. */
export function signatureOf({ lines }: SourceFile, { line, end }: Declaration): LineSpan {
  const opening = lines.slice(line - 1, Math.min(end, line + 12)).findIndex((text) => !/[(,<]\s*$|^\s*@/.test(text));
  return { start: line, end: line + Math.max(0, opening) };
}

/** A declaration in brief and in full. In full, a long type shows its members, and a long function its start. */
export function viewsOf(file: SourceFile, declaration: Declaration): [brief: LineSpan[], full: LineSpan[]] {
  const { start, line, end, kind } = declaration;
  const owners = declarationsAround(file, line).filter((it) => it.kind === "type" || it.end > end);
  const brief = [
    ...owners.map((it) => single(it.line)),
    end - line < 4 ? { start: line, end } : signatureOf(file, declaration),
  ];
  if (end - line < LONGEST_DEFINITION) {
    return [brief, [...brief, declaration]];
  }
  const members = file.declarations.filter((it) => !it.isLocal && it.name !== "" && it.line > line && it.end <= end);
  const body =
    kind === "type"
      ? members.slice(0, 50).map((it) => single(it.line))
      : [{ start: line, end: line + LONGEST_DEFINITION }];
  return [brief, [...brief, { start, end: line }, ...body]];
}
