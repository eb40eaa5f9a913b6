import { hasMarker } from "../../../core/scars/marker";
import { memoize } from "../../../core/system/memoize";
import { splitLines } from "../../../core/text/lines";
import { linesIn, type ChangedFile, type Hunk } from "../../../core/watch";

/** A line of a unified diff. */
export interface Row {
  kind: "kept" | "added" | "removed";
  /** Its number in the old and the new file. Where it is missing, this is the number of the next line. */
  old: number;
  line: number;
  text: string;
  hunk?: Hunk;
  /** For a changed line, its text on the other side. */
  counterpart?: string;
}

export const CONTEXT_LINES = 3;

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

/** Pairs removed and added lines in order. A scar replaces no line, so it is skipped. */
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
      isShown.fill(1, Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1);
    }
  });
  return rows.filter((_, index) => isShown[index]);
}

/** How many lines are left out between two rows. */
export function gapBetween(above: Row | undefined, row: Row): number {
  return row.line - (above ? above.line + Number(above.kind !== "removed") : 1);
}
