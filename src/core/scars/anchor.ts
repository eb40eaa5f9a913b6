import { digest } from "../system/digest";
import { memoize } from "../system/memoize";
import { LineIndex } from "../text/lines";
import { maskLines } from "../text/mask-secrets";

/** A line, with enough of its surroundings to find it again. */
export interface Anchor {
  line: number;
  /** The line itself is in the middle. */
  lines: string[];
  /** No other line of the file read the same. */
  isUnique: boolean;
}

const REACH = 3;
const MAX_LENGTH = 160;

/** A file's lines as they may be stored: short, without indentation, and without secrets. */
export function anchorLines(text: string, isSecret: boolean): string[] {
  const lines = new LineIndex(text).all();
  return isSecret
    ? lines.map((line) => digest(line).slice(0, 4))
    : maskLines(lines).map((line) => line.trim().slice(0, MAX_LENGTH));
}

export function anchorAt(lines: string[], line: number): Anchor {
  const around = Array.from({ length: 2 * REACH + 1 }, (_, index) => lines[line - 1 - REACH + index] ?? "");
  return { line, lines: around, isUnique: countOf(lines[line - 1], lines) === 1 };
}

/** Where the anchored line is now. One that was rewritten, deleted or has twins is known by its neighbours. */
export function followAnchor(anchor: Anchor, lines: string[]): number {
  const counts = anchor.lines.map((text) => countOf(text, lines));
  if (anchor.isUnique && counts[REACH] === 1) {
    return lines.indexOf(anchor.lines[REACH] ?? "") + 1;
  }

  if (anchor.line <= lines.length && anchorAt(lines, anchor.line).lines.join("\n") === anchor.lines.join("\n")) {
    return anchor.line;
  }

  // The rarer a line, the more it says. The line itself says a little more than a neighbour.
  const weights = counts.map((count, index) =>
    anchor.lines[index] && count ? (index === REACH ? 1.5 : 1) / count : 0,
  );
  const likeness = (line: number) =>
    weights.reduce(
      (sum, weight, index) => (anchor.lines[index] === lines[line - 1 - REACH + index] ? sum + weight : sum),
      0,
    );

  let best = Math.min(anchor.line, lines.length || 1);
  let bestLikeness = likeness(best);
  for (let line = 1; line <= lines.length; line++) {
    const candidate = likeness(line);
    const isNearer = Math.abs(line - anchor.line) < Math.abs(best - anchor.line);
    if (candidate > bestLikeness || (candidate === bestLikeness && isNearer)) {
      best = line;
      bestLikeness = candidate;
    }
  }
  return best;
}

const countsOf = memoize((lines: string[]) => {
  const counts = new Map<string | undefined, number>();
  lines.forEach((line) => counts.set(line, (counts.get(line) ?? 0) + 1));
  return counts;
});

function countOf(text: string | undefined, lines: string[]): number {
  return countsOf(lines).get(text) ?? 0;
}
