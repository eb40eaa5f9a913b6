import { digest } from "../system/digest";
import { memoize } from "../system/memoize";
import { LineIndex } from "../text/lines";
import { maskLines } from "../text/mask-secrets";

/**
 * A line, with enough of its surroundings to find it again. It is for when the old text is not at hand, as with a
 * stored record. With both texts, use `lineFollower`.
 */
export interface Anchor {
  line: number;
  /** The line itself is in the middle. */
  lines: string[];
  /** No other line of the file had the same text. */
  isUnique: boolean;
}

const CONTEXT_LINES = 3;
const MAX_LENGTH = 160;

/** A file's lines without their secrets. Of a secret file, only a short digest of each line is left. */
export function storableLines(text: string, isSecret: boolean): string[] {
  const lines = new LineIndex(text).all();
  return isSecret ? lines.map((line) => digest(line).slice(0, 4)) : maskLines(lines);
}

/** A file's lines as an anchor keeps them: also short, and without indentation. */
export function anchorLines(text: string, isSecret: boolean): string[] {
  return storableLines(text, isSecret).map((line) => line.trim().slice(0, MAX_LENGTH));
}

export function anchorAt(lines: string[], line: number): Anchor {
  const around = Array.from(
    { length: 2 * CONTEXT_LINES + 1 },
    (_, index) => lines[line - 1 - CONTEXT_LINES + index] ?? "",
  );
  return { line, lines: around, isUnique: countOf(lines[line - 1], lines) === 1 };
}

/** The anchor as it would be if the scars' comments around its line were gone. */
export function withoutScarLines(anchor: Anchor): Anchor {
  const isCode = (line: string) => !/^\W*@kizu\[/.test(line);
  const above = anchor.lines.slice(0, CONTEXT_LINES).filter(isCode);
  const [own = "", ...below] = anchor.lines.slice(CONTEXT_LINES);
  const removed = CONTEXT_LINES - above.length;
  const lines = [...Array<string>(removed).fill(""), ...above, own, ...below.filter(isCode)];
  return { ...anchor, line: anchor.line - removed, lines: anchor.lines.map((_, index) => lines[index] ?? "") };
}

/**
 * Where the anchored line is now. A line that was rewritten or deleted, or is not unique, is found by its neighbours.
 */
export function followAnchor(anchor: Anchor, lines: string[]): number {
  const counts = anchor.lines.map((text) => countOf(text, lines));
  if (anchor.isUnique && counts[CONTEXT_LINES] === 1) {
    return lines.indexOf(anchor.lines[CONTEXT_LINES] ?? "") + 1;
  }

  if (anchor.line <= lines.length && anchorAt(lines, anchor.line).lines.join("\n") === anchor.lines.join("\n")) {
    return anchor.line;
  }

  // A rare line counts for more than a common one, and the anchored line for a little more than a neighbour.
  const weights = counts.map((count, index) =>
    anchor.lines[index] && count ? (index === CONTEXT_LINES ? 1.5 : 1) / count : 0,
  );
  const scoreOf = (line: number) =>
    weights.reduce(
      (sum, weight, index) => (anchor.lines[index] === lines[line - 1 - CONTEXT_LINES + index] ? sum + weight : sum),
      0,
    );

  let best = Math.min(anchor.line, lines.length || 1);
  let bestScore = scoreOf(best);
  for (let line = 1; line <= lines.length; line++) {
    const score = scoreOf(line);
    const isNearer = Math.abs(line - anchor.line) < Math.abs(best - anchor.line);
    if (score > bestScore || (score === bestScore && isNearer)) {
      best = line;
      bestScore = score;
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
