import { lineFollower } from "../../text/follow-line";
import type { LineRange } from "../../text/line-changes";
import { splitLines } from "../../text/lines";
import type { ChangedFile } from "../changes/file";
import { linesIn, type Hunk } from "../changes/hunks";

/** A place in the view. It keeps the file as the user saw it, so it stays valid while a prompt is open. */
export interface Position {
  file: ChangedFile;
  hunk: Hunk;
  /** In the file as it is now, from 1. It lies outside the hunk if the user put the cursor there. */
  line: number;
}

export type Step = "nextHunk" | "previousHunk" | "nextFile" | "previousFile";

function clamp(line: number, first: number, last: number): number {
  return Math.max(first, Math.min(line, last));
}

/** The line of the hunk that is nearest to `line`. A pure deletion stands on the line after it, or else on the last. */
export function inHunk(file: ChangedFile, hunk: Hunk = file.hunks[0], line = 1): Position {
  return { file, hunk, line: clamp(clamp(line, hunk.after.start, lastOf(hunk.after)), 1, file.lineCount) };
}

/** Where a click on a line of either side lands. */
export function atLine(file: ChangedFile, line: number, side: "before" | "after"): Position {
  const hunk = nearest(file.hunks, (candidate) => distance(candidate[side], line));
  if (side === "after") {
    return { file, hunk, line: clamp(line, 1, file.lineCount) };
  }
  return inHunk(file, hunk, hunk.after.start + line - hunk.before.start);
}

/** Stops at either end of the list. */
export function step(files: ChangedFile[], from: Position, kind: Step): Position {
  const direction = kind.startsWith("next") ? 1 : -1;
  const neighbour = files[files.indexOf(from.file) + direction];
  if (kind.endsWith("File")) {
    return neighbour ? inHunk(neighbour) : from;
  }

  const { file, hunk, line } = from;
  const isAhead = Math.sign(inHunk(file, hunk, line).line - line) === direction;
  const next = isAhead ? hunk : file.hunks[file.hunks.indexOf(hunk) + direction];
  if (next) {
    return inHunk(file, next);
  }
  return neighbour ? inHunk(neighbour, neighbour.hunks.at(direction === 1 ? 0 : -1)) : from;
}

/** Where the code at `from` is in a later version of the file. A hunk that has not changed needs no diff. */
export async function followPosition(from: Position, file: ChangedFile): Promise<Position> {
  const isInHunk = inHunk(from.file, from.hunk, from.line).line === from.line;
  if (file === from.file || (isInHunk && file.hunks.some(({ id }) => id === from.hunk.id))) {
    return estimatePosition(from, file);
  }
  const follow = await lineFollower(splitLines(from.file.after), splitLines(file.after));
  return atLine(file, follow(from.line).line, "after");
}

/** A quick estimate of `followPosition`, for the cursor. It runs at every write, where a diff would delay the view. */
export function estimatePosition(from: Position, file: ChangedFile): Position {
  if (file === from.file) {
    return from;
  }
  const { before, after, id } = from.hunk;
  const same = file.hunks.find((hunk) => hunk.id === id);
  const hunk = same ?? nearest(file.hunks, (candidate) => distance(candidate.before, before.start));
  const expected = hunk.after.start + from.line - after.start;
  if (same && distance(after, from.line) === 0) {
    return inHunk(file, hunk, expected);
  }

  // Lines may have been added or removed above it, so look for its text. If it was in the hunk, look only there.
  const text = splitLines(from.file.after)[from.line - 1]?.trim();
  const wasInside = inHunk(from.file, from.hunk, from.line).line === from.line;
  const range = wasInside ? hunk.after : { start: 1, count: file.lineCount };
  const [first, ...others] = linesIn(splitLines(file.after), range).flatMap((candidate, index) =>
    candidate.trim() === text ? [range.start + index] : [],
  );
  return first === undefined
    ? inHunk(file, hunk, expected)
    : { file, hunk, line: nearest([first, ...others], (line) => Math.abs(line - expected)) };
}

/** Where `from` is after a refresh or a rename. If its file has no changes left, the one that took its place. */
export function positionAfterRefresh(files: ChangedFile[], from: Position | undefined): Position | undefined {
  const namesOf = ({ path, oldPath = path }: ChangedFile) => [path, oldPath];
  const same =
    from &&
    (files.find(({ path }) => path === from.file.path) ??
      files.find((file) => namesOf(file).some((name) => namesOf(from.file).includes(name))));
  if (same) {
    return estimatePosition(from, same);
  }
  const file = from ? (files.find(({ path }) => path >= from.file.path) ?? files.at(-1)) : files[0];
  return file && inHunk(file);
}

function lastOf({ start, count }: LineRange): number {
  return start + Math.max(count, 1) - 1;
}

function distance(range: LineRange, line: number): number {
  return Math.abs(clamp(line, range.start, lastOf(range)) - line);
}

function nearest<Item>(items: [Item, ...Item[]], distanceOf: (item: Item) => number): Item {
  return items.reduce((best, item) => (distanceOf(item) < distanceOf(best) ? item : best));
}
