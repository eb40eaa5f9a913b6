import { digest } from "../system/digest";
import { isSecretPath, withoutPrivateKeys } from "../system/secrets";
import { Lines } from "./lines";

/** A line, with enough of its surroundings to find it again. */
export interface Anchor {
  line: number;
  /** The line itself is in the middle. */
  lines: string[];
}

const REACH = 3;
/** More than all the neighbours on one side, and less than those on both. */
const OWN_WEIGHT = REACH + 0.5;
const MAX_LENGTH = 160;

/** A file's lines as they may be stored: short, without indentation, and without secrets. */
export function anchorLines(path: string, text: string): string[] {
  const lines = new Lines(text).all();
  return isSecretPath(path)
    ? lines.map((line) => digest(line).slice(0, 4))
    : withoutPrivateKeys(lines).map((line) => line.trim().slice(0, MAX_LENGTH));
}

export function anchorAt(lines: string[], line: number): Anchor {
  return { line, lines: Array.from({ length: 2 * REACH + 1 }, (_, index) => lines[line - 1 - REACH + index] ?? "") };
}

export function quoteAt(path: string, lines: string[], line: number): string | undefined {
  return isSecretPath(path) ? undefined : lines[line - 1];
}

/** Where the anchored line is now. One that was rewritten or deleted is known by its neighbours. */
export function follow(anchor: Anchor, lines: string[]): number {
  const likeness = (line: number) =>
    anchor.lines.reduce((sum, text, index) => {
      const weight = text === "" ? 0.25 : index === REACH ? OWN_WEIGHT : 1;
      return text === (lines[line - 1 - REACH + index] ?? "") ? sum + weight : sum;
    }, 0);

  let best = Math.min(anchor.line, lines.length || 1);
  // Blank lines alone are no reason to move.
  let bestLikeness = Math.max(likeness(best), 0.9);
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
