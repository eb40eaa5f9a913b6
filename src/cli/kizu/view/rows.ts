import { hasMarker } from "../../../core/scars/marker";
import { memoize } from "../../../core/system/memoize";
import { splitLines } from "../../../core/text/lines";
import { linesIn, type ChangedFile, type Hunk } from "../../../core/watch";

/** A line of a unified diff. */
export interface Row {
  kind: "kept" | "added" | "removed";
  /** Its number on each side. On a side that it is not on, that of the line that comes next. */
  old: number;
  line: number;
  text: string;
  hunk?: Hunk;
  /** The line that took its place, or whose place it took. */
  counterpart?: string;
}

export const CONTEXT = 3;

/** Both sides of the whole file. */
export const allRows = memoize((file: ChangedFile): Row[] => {
  const [before, after] = [splitLines(file.before), splitLines(file.after)];
  const rows: Row[] = [];
  let [old, line] = [1, 1];
  const keepUntil = (end: number) => {
    for (; line < end; old++, line++) {
      rows.push({ kind: "kept", old, line, text: after[line - 1] ?? "" });
    }
  };

  for (const hunk of file.hunks) {
    keepUntil(hunk.after.start);
    const taken = linesIn(before, hunk.before).map((text): Row => ({ kind: "removed", old: old++, line, text, hunk }));
    const given = linesIn(after, hunk.after).map((text): Row => ({ kind: "added", old, line: line++, text, hunk }));
    pairUp(taken, given);
    [...taken, ...given].forEach((row) => rows.push(row));
  }
  keepUntil(after.length + 1);
  return rows;
});

/** In order. A scar replaces nothing, and must not put the lines after it out of step. */
function pairUp(taken: Row[], given: Row[]): void {
  const code = taken.length > 0 ? given.filter(({ text }) => !hasMarker(text)) : [];
  taken.forEach((row, index) => {
    const other = code[index];
    if (other) {
      [row.counterpart, other.counterpart] = [other.text, row.text];
    }
  });
}

/** The changed lines and those in `pinned`, with their context. */
export function foldedRows(file: ChangedFile, pinned: ReadonlySet<number> = new Set()): Row[] {
  const rows = allRows(file);
  const isShown = new Uint8Array(rows.length);
  rows.forEach(({ kind, line }, index) => {
    if (kind !== "kept" || pinned.has(line)) {
      isShown.fill(1, Math.max(0, index - CONTEXT), index + CONTEXT + 1);
    }
  });
  return rows.filter((_, index) => isShown[index]);
}

/** How many lines are left out between two rows. */
export function gapBetween(above: Row | undefined, row: Row): number {
  return row.line - (above ? above.line + Number(above.kind !== "removed") : 1);
}
