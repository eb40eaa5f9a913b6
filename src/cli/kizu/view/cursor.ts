import { inHunk, type Operation, type Live, type Shown, type ChangedFile, type Position } from "../../../core/watch";
import type { Marks } from "./marks";
import { allRows, foldedRows, type Row } from "./rows";

/** The rows of the diff that is shown, and the index of the cursor's row. That is -1 when there are no rows. */
export interface CursorRows {
  rows: Row[];
  index: number;
}

/** Maps core's position, a line of the current file, to a row of the diff, which can also be a removed line. */
export class Cursor {
  isWholeFile = false;
  private chosen: { position: Position; row: Row } | undefined;
  private folded: { file: ChangedFile; marks: Marks; rows: Row[] } | undefined;
  private last: { position: Position; place: CursorRows } | undefined;

  constructor(private readonly live: Live) {}

  rowsOf({ position }: Shown, marks: Marks): CursorRows {
    const { file, line } = position;
    if (this.folded?.file !== file || this.folded.marks !== marks) {
      this.folded = { file, marks, rows: foldedRows(file, linesOf(marks)) };
    }
    const rows = this.isWholeFile ? allRows(file) : this.folded.rows;
    if (this.last?.position === position && this.last.place.rows === rows) {
      return this.last.place;
    }

    const place = { rows, index: this.indexIn(rows, position) };
    if (place.index === -1 && file.lineCount > 0 && !this.isWholeFile) {
      place.rows = this.folded.rows = foldedRows(file, linesOf(marks).add(line));
      place.index = this.indexIn(place.rows, position);
    }
    this.last = { position, place };
    return place;
  }

  /** Whether the user moved the cursor there by rows. The view then scrolls as little as it can. */
  isChosen({ hunk, line }: Position): boolean {
    return this.chosen?.position.hunk.id === hunk.id && this.chosen.position.line === line;
  }

  /** `key` is a file's path, or an operation's id. */
  async goTo(key: string, row: Row | undefined): Promise<void> {
    await this.live.pause();
    await this.live.select(key);
    if (row) {
      await (row.kind === "removed" ? this.live.select(key, row.old, "before") : this.live.select(key, row.line));
    }
    const position = this.live.shown?.position;
    this.chosen = row && position && { position, row };
    this.last = undefined;
  }

  private indexIn(rows: Row[], position: Position): number {
    const { file, hunk, line } = position;
    this.chosen = this.isChosen(position) ? this.chosen : undefined;
    const isOnDeletion = hunk.after.count === 0 && hunk.before.count > 0 && line === inHunk(file, hunk).line;
    const { kind, old } = this.chosen?.row ?? { kind: isOnDeletion ? "removed" : "kept", old: hunk.before.start };
    return rows.findIndex((row) =>
      kind === "removed" ? row.kind === kind && row.old === old : row.kind !== "removed" && row.line === line,
    );
  }
}

export function keyOf({ operation, position }: Shown): string {
  return operation?.id ?? position.file.path;
}

export function keyOfEntry(entry: ChangedFile | Operation): string {
  return "id" in entry ? entry.id : entry.path;
}

function linesOf({ scars, findings }: Marks): Set<number> {
  return new Set([...scars.map(({ line }) => line), ...findings.flatMap(({ row }) => row?.line ?? [])]);
}
