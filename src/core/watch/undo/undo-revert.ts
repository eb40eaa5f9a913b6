import { createHash } from "node:crypto";
import { t } from "@vscode/l10n";
import type { Checkout } from "../../git/checkout";
import { MAX_FILE_BYTES } from "../../git/content/read";
import { bytesOf, isSame, readDisk, wasRead, type Item } from "../../storage/disk";
import { KanzakiError } from "../../system/error";
import { encodingOfMark } from "../../text/decode";
import type { LineChange, LineRange } from "../../text/line-changes";
import { joinByteLines, splitByteLines } from "../../text/lines";
import { findLineChanges, linesIn } from "../changes/hunks";
import type { RevertEntry } from "./store";

/** What would undo a revert, given the file as it is now. */
export interface UndoPlan {
  current: Item;
  next: Item;
  /** Set if `next` overwrites newer work. It is the entry that would bring that work back. */
  overwritten?: RevertEntry;
}

/** It is stored in undo entries, so its format must never change. */
export function fingerprintOf(item: Item): string {
  return `${item.kind} ${createHash("sha256").update(bytesOf(item)).digest("hex")}`;
}

/** For a reverted hunk, newer work on any other line is kept, even on the next one. */
export async function planUndo({ root }: Checkout, entry: RevertEntry): Promise<UndoPlan> {
  const { path } = entry;
  const current = readDisk(root, path, MAX_FILE_BYTES);
  if (!wasRead(current)) {
    throw new KanzakiError("bad-input", t`${path} cannot be read or is too large, so nothing was undone.`);
  }
  if (entry.kind === "lines" && current.kind === "file") {
    return withLinesBack(entry, current);
  }

  const next = entry.kind === "file" ? entry.taken : await beforeRevert(entry);
  const isSafe =
    entry.kind === "file" &&
    (current.kind === "absent" || fingerprintOf(current) === entry.written || isSame(current, next));
  const overwritten = { kind: "file", path, taken: current, written: fingerprintOf(next) } as const;
  return { current, next, overwritten: isSafe ? undefined : overwritten };
}

type LinesEntry = RevertEntry & { kind: "lines" };

/** The whole file, for when it has been deleted since. */
async function beforeRevert(entry: LinesEntry): Promise<Item> {
  return (await withLinesBack(entry, { kind: "file", bytes: entry.written, mode: 0o666, obeysUmask: true })).next;
}

async function withLinesBack(entry: LinesEntry, current: Item & { kind: "file" }): Promise<UndoPlan> {
  const { span } = entry;
  const written = splitByteLines(entry.written);
  const now = splitByteLines(current.bytes);
  const { above, overlapping } = byPlace(await findLineChanges(written, now), entry, now);

  // The lines to replace are those of the revert, and those of the newer changes that overlap them.
  const start = Math.min(span.start, ...overlapping.map(({ before }) => before.start));
  const end = Math.max(endOf(span), ...overlapping.map(({ before }) => endOf(before)));
  const old = { start: start + growthOf(above), count: end - start + growthOf(overlapping) };
  const restored = [
    ...written.slice(start - 1, span.start - 1),
    ...takenLines(entry),
    ...written.slice(endOf(span) - 1, end - 1),
  ];
  const bytes = joinByteLines([...now.slice(0, old.start - 1), ...restored, ...now.slice(endOf(old) - 1)]);

  const taken = joinByteLines(linesIn(now, old));
  const isSafe = overlapping.length === 0 || bytes.equals(current.bytes);
  const overwritten = { ...entry, taken, written: bytes, span: { start: old.start, count: restored.length } };
  return { current, next: { ...current, bytes }, overwritten: isSafe ? undefined : overwritten };
}

/** A change that only touches the reverted lines is apart from them, unless a line with no end would join the two. */
function byPlace(newer: LineChange[], entry: LinesEntry, now: string[]) {
  const { span, taken } = entry;
  const isRedone = ({ after }: LineChange) => joinByteLines(linesIn(now, after)).equals(taken);
  const isBelow = (change: LineChange) =>
    change.before.start > endOf(span) ||
    (change.before.start === endOf(span) &&
      hasEnd(takenLines(entry).at(-1)) &&
      !(span.count === 0 && isRedone(change)));
  const isAbove = ({ before, after }: LineChange) =>
    endOf(before) < span.start ||
    (endOf(before) === span.start && before.start < endOf(span) && hasEnd(now[endOf(after) - 2]));
  return { above: newer.filter(isAbove), overlapping: newer.filter((it) => !isAbove(it) && !isBelow(it)) };
}

function takenLines({ taken, written }: LinesEntry): string[] {
  return splitByteLines(taken, encodingOfMark(written) ?? encodingOfMark(taken));
}

/** In UTF-16LE, a NUL follows the line feed. */
function hasEnd(line = "\n"): boolean {
  return /\n\0?$/.test(line);
}

function endOf({ start, count }: LineRange): number {
  return start + count;
}

function growthOf(changes: LineChange[]): number {
  return changes.reduce((sum, { before, after }) => sum + after.count - before.count, 0);
}
