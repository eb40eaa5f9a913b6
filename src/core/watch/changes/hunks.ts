import { compareLines, interleave, type Edits } from "../../text/compare-lines";
import { lineEndOf, splitByteLines, withLineEnd } from "../../text/lines";

/** Lines `start` to `start + count - 1`, from 1. With a count of 0, the gap above `start`. */
export interface LineRange {
  start: number;
  count: number;
}

/** One unbroken run of changed lines. */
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

/** Where the two sides differ: as git found it if `edits` explain them, and otherwise byte for byte. */
export async function findLineChanges(before: string[], after: string[], edits?: Edits): Promise<LineChange[]> {
  // Where git converts line ends, it keeps lines whose ends differ.
  const unified = (lines: string[]) => lines.map((line) => withLineEnd(line, "\n"));
  const lines = (edits && interleave(unified(before), unified(after), edits)) ?? (await compareLines(before, after));

  const runs: LineChange[] = [];
  let run: LineChange | undefined;
  let old = 1;
  for (const { kind, number } of lines) {
    if (kind === "kept") {
      run = undefined;
    } else {
      if (!run) {
        run = { before: { start: old, count: 0 }, after: { start: number, count: 0 } };
        runs.push(run);
      }
      run[kind === "added" ? "after" : "before"].count++;
    }
    old += kind === "added" ? 0 : 1;
  }
  return runs;
}

/** The lines that take the place of `run` when it is reverted. */
export function restoredLines(beforeBytes: Buffer, after: string[], runs: LineChange[], run: LineChange): string[] {
  const before = splitByteLines(beforeBytes);
  const lines = linesIn(before, run.before);

  // A kept line whose end differs shows that git converts them here. The file's own kind of end is then the right one.
  const keptPairs = runs.flatMap(({ before: old, after: now }) => [
    [before[old.start - 2], after[now.start - 2]],
    [before[old.start - 1 + old.count], after[now.start - 1 + now.count]],
  ]);
  const converted = keptPairs.find(([old, now]) => old !== now)?.[1];
  return converted === undefined ? lines : lines.map((line) => withLineEnd(line, lineEndOf(converted)));
}
