import { compareLines, interleave, type Edits } from "../../text/compare-lines";
import { lineChangesIn, type LineChange, type LineRange } from "../../text/line-changes";
import { lineEndOf, splitByteLines, withLineEnd } from "../../text/lines";

export interface Hunk extends LineChange {
  /** Stays the same until the hunk itself changes. */
  id: string;
  /** The id that it would have without the scars' comments among its lines. Absent if it has none. */
  idWithoutScars?: string;
  /** It adds scars' comments, and changes nothing else. */
  isOnlyScars?: boolean;
}

export function linesIn(lines: string[], { start, count }: LineRange): string[] {
  return lines.slice(start - 1, start - 1 + count);
}

/** Where the two sides differ. It uses git's `edits` if they fit the lines, and otherwise compares the bytes. */
export async function findLineChanges(before: string[], after: string[], edits?: Edits): Promise<LineChange[]> {
  // When git converts line ends, it counts lines that differ only in their ends as unchanged.
  const unified = (lines: string[]) => lines.map((line) => withLineEnd(line, "\n"));
  return lineChangesIn(
    (edits && interleave(unified(before), unified(after), edits)) ?? (await compareLines(before, after)),
  );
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
