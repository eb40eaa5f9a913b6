import { join } from "node:path";
import { writtenAt } from "../../storage/disk";
import { splitLines } from "../../text/lines";
import type { Changes } from "../changes/changes";
import type { ChangedFile } from "../changes/file";
import { linesIn, type Hunk } from "../changes/hunks";
import { inHunk, type Position } from "./position";

/**
 * The first new line in the file that was written last. Undefined if changes only went away. A slow save empties a file
 * and writes it again, so hunks that were in `beforeShrinking` count as new only if no other hunk does.
 */
export function newestChange(
  root: string,
  previous: Changes,
  files: ChangedFile[],
  beforeShrinking: ChangedFile[],
): Position | undefined {
  const changed = files.filter((file) => file !== previous.files.get(file.path));
  // Prefer a renamed file's new name to its old one. Time cannot decide that: moving a folder leaves its files' times.
  const hasNewFile = changed.some(({ path, status }) => status === "added" && !previous.files.has(path));
  const written = changed
    .map((file) => ({ file, time: writtenAt(join(root, file.path)), isGone: Number(file.status === "deleted") }))
    .sort((a, b) => (hasNewFile && a.isGone - b.isGone) || b.time - a.time || a.isGone - b.isGone);

  for (const { file } of written) {
    const position = firstNewLine(
      file,
      previous.files.get(file.path),
      beforeShrinking.find(({ path }) => path === file.path),
    );
    if (position) {
      return position;
    }
  }
  return undefined;
}

function firstNewLine(file: ChangedFile, last?: ChangedFile, beforeShrinking?: ChangedFile): Position | undefined {
  const notIn = (earlier: ChangedFile | undefined, hunks: Hunk[]) => {
    const known = new Set(earlier?.hunks.map(({ id }) => id));
    return hunks.filter(({ id }) => !known.has(id));
  };
  const changed = notIn(last, file.hunks);
  const hunk = notIn(beforeShrinking, changed)[0] ?? changed[0];
  if (!hunk) {
    return undefined;
  }

  // A hunk that grew, as a new file does, starts with lines that were there already.
  const lines = linesIn(splitLines(file.after), hunk.after);
  const knownLines = (earlier: ChangedFile | undefined) => {
    const grown = earlier?.hunks.find(({ id, before }) => id !== hunk.id && before.start === hunk.before.start);
    const oldLines = earlier && grown ? linesIn(splitLines(earlier.after), grown.after) : [];
    const count = lines.findIndex((line, index) => line !== oldLines[index]);
    return count === -1 ? lines.length : count;
  };
  return inHunk(file, hunk, hunk.after.start + Math.max(knownLines(last), knownLines(beforeShrinking)));
}
