import type { Changes } from "./changes";
import type { ChangedFile } from "./file";

/** Long enough for a file to be flushed to disk and renamed. */
export const SAVE_MS = 50;

/**
 * Programs save in steps: they empty the file, move it aside, or write a copy and rename that. Shown as it stands, such
 * a step would flash another text, and following would then take all of the file's old hunks for news.
 */
export function mayBeHalfSaved(previous: Changes, changes: Changes): boolean {
  const isNewIn = (one: Changes, other: Changes) =>
    [...one.files.values()].some(({ path, status }) => status === "added" && !other.files.has(path));
  const isEmptied = (file: ChangedFile) =>
    file !== previous.files.get(file.path) && file.kind === "text" && !file.after;
  return isNewIn(changes, previous) || isNewIn(previous, changes) || [...changes.files.values()].some(isEmptied);
}
