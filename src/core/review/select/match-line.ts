import { findPattern, type Pattern } from "../../rules";
import type { DiffLine } from "../../text/compare-lines";

/** Offsets into a line. */
export interface ColumnRange {
  start: number;
  end: number;
}

/** Git ends a line only at a line feed. Python, JavaScript and editors also end one at these. */
const OTHER_LINE_END = /[\r\u2028\u2029]|^\uFEFF/;

/** Where a pattern matches a line, however its bytes are read. A match outside the line's text has no span. */
export function findInLine(pattern: Pattern, { text, ascii }: DiffLine): { span?: ColumnRange } | undefined {
  const isBinary = text === "" && ascii !== undefined;
  const span = isBinary ? undefined : findPattern(pattern, text);
  if (span) {
    return { span };
  }
  const matchesPart = OTHER_LINE_END.test(text) && partsOf(text).some((part) => findPattern(pattern, part));
  const matchesBytes = ascii !== undefined && partsOf(ascii).some((part) => matchesWords(pattern, part));
  return matchesPart || matchesBytes ? {} : undefined;
}

/** Whether the pattern looks beyond ASCII, and so could match what did not decode. */
export function mayMatchUndecoded({ literal }: Pattern): boolean {
  return /\P{ASCII}|\\[pPux]/u.test(literal);
}

function partsOf(text: string): string[] {
  return text.split(OTHER_LINE_END).filter(Boolean);
}

/** Bytes that are not text hold tabs, spaces and signs by chance. They do not hold `console.log(` by chance. */
function matchesWords(pattern: Pattern, text: string): boolean {
  const span = findPattern(pattern, text);
  const match = span ? text.slice(span.start, span.end) : "";
  return /^[\t -~]{3,}$/.test(match) && /[a-z]/i.test(match);
}
