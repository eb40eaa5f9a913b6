import type { ChangedFile } from "./changes/file";
import type { Hunk } from "./changes/hunks";

/** Without the hunks that only add a scar's comment. */
export function hunksToRead({ hunks }: ChangedFile): Hunk[] {
  return hunks.filter(({ isOnlyScars }) => !isOnlyScars);
}

/** The number of hunks that are not marked as seen. */
export function countUnread({ files, seen }: { files: ChangedFile[]; seen: ReadonlySet<string> }): number {
  return files.flatMap(hunksToRead).filter(({ id }) => !seen.has(id)).length;
}

/** What is stored for a hunk that is marked as seen. It leaves the scars out, so that they can come and go. */
export function markOf({ id, idWithoutScars }: Hunk): string {
  return idWithoutScars ?? id;
}

/** The stored marks, and the ids of the hunks that differ from a marked one only by their scars. */
export function seenIds(files: ChangedFile[], marks: ReadonlySet<string>): ReadonlySet<string> {
  const scarred = files.flatMap(({ hunks }) => hunks.filter((hunk) => !marks.has(hunk.id) && marks.has(markOf(hunk))));
  return scarred.length === 0 ? marks : new Set([...marks, ...scarred.map(({ id }) => id)]);
}
