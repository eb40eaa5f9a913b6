import { compareLines, interleave, type Edits } from "../../text/compare-lines";
import { lineEndOf, splitByteLines, withLineEnd } from "../../text/lines";

/** Lines `start` to `start + count - 1`, from 1. With a count of 0, the gap above `start`. */
export interface LineRange {
  start: number;
  count: number;
}

/** Consecutive changed lines. */
export interface Hunk {
  /** Stays the same until the hunk itself changes. */
  id: string;
  before: LineRange;
  after: LineRange;
}

export type LineChange = Omit<Hunk, "id">;

export function linesIn(lines: string[], { start, count }: LineRange): string[] {
  return lines.slice(start - 1, start - 1 + count);
}

/** Where the two sides differ. It uses git's `edits` if they fit the lines, and otherwise compares the bytes. */
export async function findLineChanges(before: string[], after: string[], edits?: Edits): Promise<LineChange[]> {
  // When git converts line ends, it counts lines that differ only in their ends as unchanged.
  const unified = (lines: string[]) => lines.map((line) => withLineEnd(line, "\n"));
  const lines = (edits && interleave(unified(before), unified(after), edits)) ?? (await compareLines(before, after));

  const changes: LineChange[] = [];
  let change: LineChange | undefined;
  let old = 1;
  for (const { kind, number } of lines) {
    if (kind === "kept") {
      change = undefined;
    } else {
      if (!change) {
        change = { before: { start: old, count: 0 }, after: { start: number, count: 0 } };
        changes.push(change);
      }
      change[kind === "added" ? "after" : "before"].count++;
    }
    old += kind === "added" ? 0 : 1;
  }
  return changes;
}

/** The lines that take the place of `change` when it is reverted. */
export function restoredLines(
  beforeBytes: Buffer,
  after: string[],
  changes: LineChange[],
  change: LineChange,
): string[] {
  const before = splitByteLines(beforeBytes);
  const lines = linesIn(before, change.before);

  // If an unchanged line ends differently on the two sides, git converts line ends. Then use the end that is on disk.
  const keptPairs = changes.flatMap(({ before: old, after: now }) => [
    [before[old.start - 2], after[now.start - 2]],
    [before[old.start - 1 + old.count], after[now.start - 1 + now.count]],
  ]);
  const converted = keptPairs.find(([old, now]) => old !== now)?.[1];
  return converted === undefined ? lines : lines.map((line) => withLineEnd(line, lineEndOf(converted)));
}
