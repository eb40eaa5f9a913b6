import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readUnlessLink } from "../storage/disk";
import { unlessMissing } from "../system/files";
import type { Edits } from "../text/compare-lines";

/** A file in a change, before its content is read. */
export interface Entry {
  path: string;
  /** "present" is a file that is reviewed as it stands, with no diff. */
  status: "added" | "modified" | "deleted" | "renamed" | "present";
  kind: "file" | "symlink" | "submodule";
  oldPath?: string;
  modeChange?: string;
  /** Blob ids. The new side may be on disk instead. */
  before?: string;
  after?: string;
  onDisk?: boolean;
  edits?: Edits;
  /** What the base has at this path, even if it is of another kind, such as a link. */
  original?: { mode: string; blob: string };
  /** The object id of the new side, also when that is on disk. */
  afterId?: string;
  /** Set for a file on disk that no diff has named. */
  absolutePath?: string;
  /** In a merge, the same file as it differs from each other parent. */
  otherParents?: Entry[];
}

export function kindOfMode(mode: string): Entry["kind"] {
  return mode === "120000" ? "symlink" : mode === "160000" ? "submodule" : "file";
}

/** Undefined when the path is gone. A file in a linked folder counts as a link. */
export function entryOnDisk(
  root: string,
  path: string,
  status: Entry["status"],
  isLinked = linkedFolderTest(root),
): Entry | undefined {
  const absolute = resolve(root, path);
  const stats = unlessMissing(() => lstatSync(absolute));
  if (!stats) {
    return undefined;
  }
  const kind = stats.isDirectory() ? "submodule" : stats.isFile() && !isLinked(dirname(absolute)) ? "file" : "symlink";
  return { path: path.replace(/\/$/, ""), status, kind, onDisk: true, absolutePath: absolute };
}

/** Checks each folder once. Comparing real paths would not do: on macOS and Windows they can differ by letter case. */
export function linkedFolderTest(root: string): (folder: string) => boolean {
  const known = new Map([[root, false]]);
  return function isLinked(folder): boolean {
    const parent = dirname(folder);
    const answer = known.get(folder) ?? (parent !== folder && (isLinked(parent) || lstatSync(folder).isSymbolicLink()));
    known.set(folder, answer);
    return answer;
  };
}

/** The blob id of the new side. For a file that git has not seen, this reads it. */
export function newBlobOf({ after, afterId, absolutePath, kind }: Entry): string | undefined {
  if (absolutePath === undefined || kind !== "file") {
    return after ?? afterId;
  }
  const bytes = readUnlessLink(absolutePath);
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
