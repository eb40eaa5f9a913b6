import type { ChangedFile } from "../changes/file";
import type { Position } from "./position";

/** Where a paused view is, as plain data that a host can keep through a reload. */
export interface Bookmark {
  isStream: boolean;
  /** A file's path, or in stream mode an operation's id. */
  key: string;
  line: number;
  hunk: { id: string; start: number };
}

export function bookmarkOf({ file, hunk, line }: Position, operationId: string | undefined): Bookmark {
  return {
    isStream: operationId !== undefined,
    key: operationId ?? file.path,
    line,
    hunk: { id: hunk.id, start: hunk.after.start },
  };
}

/** The line moves with its hunk, since an agent may have written above it meanwhile. */
export function bookmarkedLine({ line, hunk }: Bookmark, files: ChangedFile[]): number {
  const now = files.flatMap(({ hunks }) => hunks).find(({ id }) => id === hunk.id);
  return now ? line + now.after.start - hunk.start : line;
}
