import { join } from "node:path";
import { splitLines } from "../system/text";
import type { Changes } from "./changes";
import { writtenAt } from "./disk";
import type { ChangedFile } from "./file";
import { linesIn } from "./hunks";
import { inHunk, type Position } from "./position";

/** The first line that is new in the file that was written last. Nothing if changes only went away. */
export function newestChange(root: string, previous: Changes, files: ChangedFile[]): Position | undefined {
  const written = files
    .filter((file) => file !== previous.files.get(file.path))
    // Among equals a deletion loses, so that a renamed file is followed to its new name.
    .map((file) => ({ file, time: writtenAt(join(root, file.path)), isGone: Number(file.status === "deleted") }))
    .sort((a, b) => b.time - a.time || a.isGone - b.isGone);

  for (const { file } of written) {
    const position = firstNews(previous.files.get(file.path), file);
    if (position) {
      return position;
    }
  }
  return undefined;
}

function firstNews(earlier: ChangedFile | undefined, file: ChangedFile): Position | undefined {
  const known = new Set(earlier?.hunks.map(({ id }) => id));
  const hunk = file.hunks.find(({ id }) => !known.has(id));
  if (!hunk) {
    return undefined;
  }

  // A hunk that grew, as a new file does, starts with lines that were there already.
  const grown = earlier?.hunks.find(({ before }) => before.start === hunk.before.start);
  const oldLines = earlier && grown ? linesIn(splitLines(earlier.after), grown.after) : [];
  const offset = linesIn(splitLines(file.after), hunk.after).findIndex((line, index) => line !== oldLines[index]);
  return inHunk(file, hunk, hunk.after.start + (offset === -1 ? hunk.after.count : offset));
}
