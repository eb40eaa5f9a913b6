import { t } from "@vscode/l10n";
import { fold } from "./fold";
import { hasWildcard, splitGlobs } from "./globs";
import type { Report } from "./problem";

export interface Heading {
  line: number;
  /** The whole heading, for when its bracket turns out to hold no globs. */
  text: string;
  /** The heading without its bracket. */
  title: string;
  /** What the bracket holds. Without a wildcard, only the repository can tell whether these are globs. */
  bracket: string[];
}

/** Reads the heading that starts at offset `start` of a line. */
export function parseHeading(source: string, start: number, line: number, report: Report): Heading {
  const text = source
    .slice(start)
    .replace(/\s#+\s*$/, "")
    .trimEnd();
  const whole = { line, text, title: text, bracket: [] };
  const { open, close, unmatched } = lastBracket(fold(text));

  if (unmatched !== undefined) {
    const message = t`This bracket has no partner. Write the heading as "## Title (*.ts)".`;
    report("unbalanced-heading", start + unmatched, start + unmatched + 1, message);
    return whole;
  }
  if (open === undefined || close === undefined) {
    return whole;
  }

  const bracket = splitGlobs(text.slice(open + 1, close));
  const isLast = close === text.length - 1;
  if (bracket.length === 0 && isLast) {
    report(
      "empty-globs",
      start + open,
      start + close + 1,
      t`The bracket is empty. Put globs such as *.ts in it, or remove it.`,
    );
  }
  const title = `${text.slice(0, open).trimEnd()}${text.slice(close + 1)}`;
  return isLast || bracket.some(hasWildcard) ? { ...whole, title, bracket } : whole;
}

/** The last outermost bracket, unless an earlier one has a wildcard and it has none. */
function lastBracket(text: string): { open?: number; close?: number; unmatched?: number } {
  const opened: number[] = [];
  let last: { open: number; close: number; wild: boolean } | undefined;
  for (const { 0: character, index } of text.matchAll(/[()]/g)) {
    if (character === "(") {
      opened.push(index);
      continue;
    }
    const open = opened.pop();
    // "1) Basics" is numbering, not a mistake.
    if (open === undefined && !/^\w{1,3}$/.test(text.slice(0, index))) {
      return { unmatched: index };
    }
    if (open !== undefined && opened.length === 0) {
      const wild = hasWildcard(text.slice(open + 1, index));
      last = wild || !last?.wild ? { open, close: index, wild } : last;
    }
  }
  return opened.length > 0 ? { unmatched: opened[0] } : (last ?? {});
}
