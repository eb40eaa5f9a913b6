// The one way to read a file of the working tree. A clone can hold links, and must not reach the user's files by them.
import { closeSync, constants, lstatSync, openSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { hasErrno, withErrorPath } from "../system/error";
import { foldersAbove, statsAt } from "../system/files";

/** What stands at a path, in enough detail to put it back. A link's bytes are its target's name. */
export type Item =
  | { kind: "absent"; inTheWay?: "folder" | "link" }
  | { kind: "file"; bytes: Buffer; mode: number; obeysUmask?: true }
  | { kind: "symlink"; bytes: Buffer };

/** An item, or the reason that it was not read. `sizeAndTime` changes when the file does. */
export type OnDisk = Item | { kind: "oversized" | "unreadable"; sizeAndTime: string };

export const ABSENT: Item = { kind: "absent" };

/** Follows no link. As for git, a folder is no file, and nor is what lies behind a linked folder. */
export function readDisk(root: string, path: string, maxBytes: number): OnDisk {
  const absolute = resolve(root, path);
  let sizeAndTime = "";
  try {
    const stats = lstatSync(absolute);
    sizeAndTime = `${stats.size} ${stats.mtimeMs}`;
    if (stats.isDirectory() || isBehindLink(root, path)) {
      return { kind: "absent", inTheWay: stats.isDirectory() ? "folder" : "link" };
    }
    if (stats.isSymbolicLink()) {
      return { kind: "symlink", bytes: readlinkSync(absolute, "buffer") };
    }
    if (!stats.isFile() || stats.size > maxBytes) {
      return { kind: stats.isFile() ? "oversized" : "unreadable", sizeAndTime };
    }
    return { kind: "file", bytes: readUnlessLink(absolute), mode: stats.mode & 0o7777 };
  } catch (error) {
    // A name that is not UTF-8 has lost its bytes on the way here. The file exists, but cannot be opened.
    return hasErrno(error, "ENOENT", "ENOTDIR", "ELOOP") && !path.includes("\uFFFD")
      ? ABSENT
      : { kind: "unreadable", sizeAndTime };
  }
}

/** The bytes of an ordinary file, and nothing for anything else. */
export function readRegularFile(root: string, path: string, maxBytes: number): Buffer | undefined {
  const item = readDisk(root, path, maxBytes);
  return item.kind === "file" ? item.bytes : undefined;
}

export function readUnlessLink(absolute: string): Buffer {
  return withFile(absolute, constants.O_RDONLY, (file) => readFileSync(file));
}

export function withFile<Result>(absolute: string, flags: number, use: (file: number) => Result): Result {
  const file = openSync(absolute, flags | constants.O_NOFOLLOW);
  try {
    return withErrorPath(absolute, () => use(file));
  } finally {
    closeSync(file);
  }
}

export function wasRead(item: OnDisk): item is Item {
  return item.kind !== "oversized" && item.kind !== "unreadable";
}

export function bytesOf(item: OnDisk): Buffer {
  return "bytes" in item ? item.bytes : Buffer.alloc(0);
}

export function isSame(one: OnDisk, other: OnDisk): boolean {
  const details = (item: OnDisk) => (wasRead(item) ? "mode" in item && item.mode : item.sizeAndTime);
  return one.kind === other.kind && details(one) === details(other) && bytesOf(one).equals(bytesOf(other));
}

/** When the file was last written or moved. For one that is gone, the folder that it left tells. */
export function writtenAt(absolute: string): number {
  return statsAt(absolute)?.ctimeMs ?? (dirname(absolute) === absolute ? 0 : writtenAt(dirname(absolute)));
}

export function isBehindLink(root: string, path: string): boolean {
  return foldersAbove(path).some((folder) => statsAt(resolve(root, folder))?.isSymbolicLink());
}
