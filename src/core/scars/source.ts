import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { join, posix } from "node:path";
import { t } from "@vscode/l10n";
import { isBinary, MAX_FILE_BYTES } from "../git/content";
import { entryOnDisk } from "../git/entry";
import { hasErrno, KanzakiError } from "../system/error";
import { isOutside } from "../system/files";
import { encodingOf } from "../system/text";
import { isAscii } from "./place";
import { applyEdit, type TextEdit } from "./span";

/** A file's content, as bytes and as text. The text has no BOM, and is empty for a binary file. */
export interface Source {
  bytes: Buffer;
  text: string;
  /** The bytes after an edit of the text. Nothing when it cannot be made with every other byte kept. */
  edited(edit: TextEdit): Buffer | undefined;
}

const { O_RDONLY, O_RDWR, O_NOFOLLOW } = fs.constants;

export function requireInside(path: string): void {
  if (isOutside(path) || posix.normalize(path) !== path || /(^|\/)\.git(\/|$)/i.test(path)) {
    throw new KanzakiError("unsafe-path", t`${path} is not among the repository's files. Name a file inside it.`);
  }
}

/** The bytes of an ordinary file, or why there are none. */
export function readBytes(root: string, path: string): Buffer | "missing" | "link" | "folder" | "oversized" {
  requireInside(path);
  try {
    const kind = entryOnDisk(root, path, "present")?.kind;
    if (kind !== "file") {
      return kind === undefined ? "missing" : kind === "symlink" ? "link" : "folder";
    }
    return withFile(root, path, O_RDONLY, (file) =>
      fs.fstatSync(file).size > MAX_FILE_BYTES ? "oversized" : fs.readFileSync(file),
    );
  } catch (error) {
    if (hasErrno(error, "ENOENT", "ENOTDIR")) {
      return "missing";
    }
    throw error;
  }
}

export async function sourceOf(bytes: Buffer): Promise<Source> {
  if (isBinary(bytes)) {
    return { bytes, text: "", edited: () => undefined };
  }

  const bom = bytes.toString("hex", 0, 2);
  const isUtf16 = bom === "fffe" || bom === "feff";
  const encoding = await encodingOf(bytes);
  const text = encoding.decode(bytes);
  const encode = (part: string) => {
    const encoded = Buffer.from(part, isUtf16 ? "utf16le" : "utf8");
    return bom === "feff" ? encoded.swap16() : encoded;
  };
  const isUnicode = isUtf16 || isUtf8(bytes);
  const byteOffset = (offset: number) =>
    isUnicode
      ? bytes.length - encode(text.slice(offset)).length
      : longestPrefix(bytes, (prefix) => encoding.decode(prefix).length <= offset);

  const edited = (edit: TextEdit) => {
    // Any other encoding is a guess, and ASCII is all that the candidates agree on.
    if (!isUnicode && !isAscii(edit.text)) {
      return undefined;
    }
    const [before, after] = [bytes.subarray(0, byteOffset(edit.start)), bytes.subarray(byteOffset(edit.end))];
    const result = Buffer.concat([before, encode(edit.text), after]);
    return encoding.decode(result) === applyEdit(text, edit) ? result : undefined;
  };
  return { bytes, text, edited };
}

function longestPrefix(bytes: Buffer, fits: (prefix: Buffer) => boolean): number {
  let length = 0;
  for (let step = 2 ** Math.floor(Math.log2(bytes.length)); step >= 1; step /= 2) {
    length += length + step <= bytes.length && fits(bytes.subarray(0, length + step)) ? step : 0;
  }
  return length;
}

/** Not for a file that is read-only, or that has a second name under which it would change too. */
export function isWritable(root: string, path: string): boolean {
  const { mode, nlink } = fs.lstatSync(join(root, path));
  return (mode & 0o222) !== 0 && nlink === 1;
}

export function changedMeanwhile(path: string): KanzakiError {
  return new KanzakiError("busy", t`${path} changed in the meantime, so it was left as it is. Try again.`);
}

/** Writes in place, as an editor does, which keeps the mode, the owner and extended attributes. */
export function replaceBytes(root: string, path: string, before: Buffer, after: Buffer): void {
  withFile(root, path, O_RDWR, (file) => {
    const { atime, mtimeMs } = fs.fstatSync(file);
    if (!fs.readFileSync(file).equals(before)) {
      throw changedMeanwhile(path);
    }

    const write = (start: number, end: number) => {
      for (let at = start; at < end;) {
        at += fs.writeSync(file, after, at, end - at, at);
      }
    };
    // The file grows first, so that a full disk stops this before any of the user's bytes is touched.
    try {
      write(before.length, after.length);
    } catch (error) {
      fs.ftruncateSync(file, before.length);
      throw error;
    }
    write(0, Math.min(before.length, after.length));
    fs.ftruncateSync(file, after.length);

    // An agent notices an outside edit by a later time, and would otherwise write over the scar.
    if (fs.fstatSync(file).mtimeMs < mtimeMs + 1) {
      fs.futimesSync(file, atime, new Date(mtimeMs + 2));
    }
  });
}

function withFile<Value>(root: string, path: string, flags: number, use: (file: number) => Value): Value {
  const file = fs.openSync(join(root, path), flags | O_NOFOLLOW);
  try {
    return use(file);
  } finally {
    fs.closeSync(file);
  }
}
