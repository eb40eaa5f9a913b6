import type { Changes } from "./changes";
import type { ChangedFile } from "./file";

/** Long enough for a file to be flushed to disk and renamed. */
export const SAVE_MS = 60;
/** A shorter text that keeps this many of its last characters was edited, not truncated. */
const END_LENGTH = 20;

/**
 * Programs save in steps: they empty the file and fill it, move it aside, or write a copy and rename that. Showing such
 * a step would make the view flicker.
 */
export function mayBeHalfSaved(previous: Changes, changes: Changes): boolean {
  const isNewIn = (one: Changes, other: Changes) =>
    [...one.unpaired.values()].some(({ path, status }) => status === "added" && !other.unpaired.has(path));
  const isCut = (file: ChangedFile) =>
    looksTruncated(previous.unpaired.get(file.path)?.after ?? file.before, file.after);
  return isNewIn(changes, previous) || isNewIn(previous, changes) || [...changes.unpaired.values()].some(isCut);
}

export function looksTruncated(earlier: string, now: string): boolean {
  return now.length < earlier.length && !now.endsWith(earlier.slice(-END_LENGTH));
}
