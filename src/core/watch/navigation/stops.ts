import type { ChangedFile } from "../changes/file";
import { hunksToRead } from "../seen";
import type { WatchState } from "../state";
import { inHunk } from "./position";

/** The lines of a file to stop at, in any order. */
export type Stops = (file: ChangedFile) => number[] | Promise<number[]>;

/** The first line of each hunk that is not marked as seen. */
export function unreadLines(file: ChangedFile, seen: ReadonlySet<string>): number[] {
  return hunksToRead(file).flatMap((hunk) => (seen.has(hunk.id) ? [] : inHunk(file, hunk).line));
}

/** The nearest stop beyond the position, through all the files, and around the end of the list. */
export async function nextStop(
  { files, position }: Pick<WatchState, "files" | "position">,
  stopsIn: Stops,
  direction: 1 | -1,
): Promise<{ path: string; line: number } | undefined> {
  const start = position ? files.indexOf(position.file) : 0;
  for (let distance = 0; position && distance <= files.length; distance++) {
    const file = files.at((start + distance * direction) % files.length) as ChangedFile;
    const [line] = (await stopsIn(file))
      .filter((it) => distance > 0 || Math.sign(it - position.line) === direction)
      .sort((a, b) => (a - b) * direction);
    if (line !== undefined) {
      return { path: file.path, line };
    }
  }
  return undefined;
}
