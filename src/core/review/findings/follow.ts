import { compareLines, type Line } from "../../git/lines";
import type { Finding } from "./finding";
import type { ColumnRange } from "../select/match-line";

/** Where a finding stands in text that may have been edited since the review. */
export interface Position extends ColumnRange {
  line: number;
  /** The reviewed line is no longer there, so the finding may no longer hold. */
  edited: boolean;
}

export type FindingPlace = Pick<Finding, "line" | "span" | "quote" | "removed">;

/** A position for each spot. Until the reviewed lines are known, the quotes have to do. */
export async function followFindings(spots: FindingPlace[], reviewed: string[] | undefined, current: string[]) {
  const moves = reviewed && movesOf(await compareLines(reviewed, current));

  return spots.map((spot): Position => {
    const move = spot.line === undefined ? { line: 1, edited: false } : moves?.[spot.line - 1];
    const { line: wanted, edited } = move ?? { line: nearestQuote(spot, current), edited: false };
    const line = Math.max(1, Math.min(wanted, current.length));
    const text = current[line - 1] ?? "";
    const wholeLine = { start: Math.max(0, text.search(/\S/)), end: text.trimEnd().length };
    return { line, edited, ...((edited ? undefined : spot.span) ?? wholeLine) };
  });
}

/** What became of each reviewed line. */
function movesOf(lines: Line[]): Pick<Position, "line" | "edited">[] {
  const added = lines.filter((line) => line.kind === "added");
  const addedNumbers = new Set(added.map((line) => line.number));
  // Blank lines and braces are added everywhere, and say nothing about where one went.
  const moved = new Map(added.filter(({ text }) => /[\p{L}\p{N}]/u.test(text)).map((it) => [it.text, it.number]));

  let replacement = 0;
  return lines.flatMap(({ kind, number, text }, index) => {
    if (kind !== "removed") {
      return kind === "kept" ? { line: number, edited: false } : [];
    }
    // The lines of a replaced block pair up, in order, with the lines that replaced them.
    const continuesBlock = lines[index - 1]?.kind === "removed";
    replacement = !continuesBlock ? number : replacement + Number(addedNumbers.has(replacement + 1));
    return { line: moved.get(text) ?? replacement, edited: !moved.has(text) };
  });
}

function nearestQuote({ line = 1, quote, removed }: FindingPlace, current: string[]): number {
  const matches = removed ? [] : current.flatMap((text, index) => (text.trim() === quote ? index + 1 : []));
  return matches.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line;
}
