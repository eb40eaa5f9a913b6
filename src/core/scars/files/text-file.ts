import { posix } from "node:path";
import { t } from "@vscode/l10n";
import type { Checkout } from "../../git/checkout";
import { declaredEncoding } from "../../git/content/encoding";
import { MAX_FILE_BYTES } from "../../git/content/read";
import { readDisk } from "../../storage/disk";
import { KanzakiError } from "../../system/error";
import { isOutside } from "../../system/files";
import { looksBinary } from "../../text/binary";
import { encodingOf, UTF8, type Encoding } from "../../text/decode";
import { applyEdit, type TextEdit } from "../../text/ranges";

/** A file's content, as bytes and as text. The text has no BOM, and is empty for a binary file. */
export interface TextFile {
  bytes: Buffer;
  text: string;
  /** The bytes after these edits, given last first. Undefined if the edits would change any other byte. */
  withEdits(...edits: TextEdit[]): Buffer | undefined;
}

export function isAscii(text: string): boolean {
  return !/\P{ASCII}/u.test(text);
}

export function isInside(path: string): boolean {
  return !isOutside(path) && posix.normalize(path) === path && !/(^|\/)\.git(\/|$)/i.test(path);
}

export function requireInside(path: string): void {
  if (!isInside(path)) {
    throw new KanzakiError("unsafe-path", t`${path} is not among the repository's files. Name a file inside it.`);
  }
}

/** The bytes of an ordinary file, or why there are none. */
export function readBytes(
  root: string,
  path: string,
): Buffer | "missing" | "link" | "folder" | "oversized" | "unreadable" {
  requireInside(path);
  const item = readDisk(root, path, MAX_FILE_BYTES);
  switch (item.kind) {
    case "file":
      return item.bytes;
    case "absent":
      return item.inTheWay ?? "missing";
    case "symlink":
      return "link";
    default:
      return item.kind;
  }
}

/** Empty for anything but an ordinary text file. */
export async function readText(checkout: Checkout, path: string): Promise<string> {
  const bytes = readBytes(checkout.root, path);
  return typeof bytes === "string" ? "" : (await decodeTextFile(checkout, path, bytes)).text;
}

export async function decodeTextFile(checkout: Checkout, path: string, bytes: Buffer): Promise<TextFile> {
  if (looksBinary(bytes)) {
    return { bytes, text: "", withEdits: () => undefined };
  }
  return textFileOf(bytes, await declaredEncoding(checkout, path, bytes));
}

/** `declared` is the encoding that .gitattributes names. */
export async function textFileOf(bytes: Buffer, declared: string | undefined): Promise<TextFile> {
  const encoding = await encodingOf(bytes, declared);
  const text = encoding.decode(bytes);
  const edited = (...edits: TextEdit[]) => {
    const wanted = applyEdit(text, ...edits);
    const result = reencoded(bytes, encoding, text, wanted) ?? spliced(bytes, encoding, edits);
    return result && encoding.decode(result) === wanted ? result : undefined;
  };
  return { bytes, text, withEdits: edited };
}

/** Undefined unless encoding `text` gives back exactly `bytes`, apart from a BOM. */
function reencoded(bytes: Buffer, encoding: Encoding, text: string, wanted: string): Buffer | undefined {
  const body = encoding.encode(text);
  const bom = bytes.subarray(0, Math.max(0, bytes.length - body.length));
  return Buffer.concat([bom, body]).equals(bytes) ? Buffer.concat([bom, encoding.encode(wanted)]) : undefined;
}

/** For a file with bytes that did not decode. If its real encoding is unknown, only ASCII is safe to add. */
function spliced(bytes: Buffer, encoding: Encoding, edits: TextEdit[]): Buffer | undefined {
  const at = (offset: number) => longestPrefix(bytes, (prefix) => encoding.decode(prefix).length <= offset);
  const splice = (result: Buffer, { start, end, text }: TextEdit) =>
    Buffer.concat([result.subarray(0, at(start)), encoding.encode(text), result.subarray(at(end))]);
  return encoding !== UTF8 || edits.every(({ text }) => isAscii(text)) ? edits.reduce(splice, bytes) : undefined;
}

function longestPrefix(bytes: Buffer, fits: (prefix: Buffer) => boolean): number {
  let length = 0;
  for (let step = 2 ** Math.floor(Math.log2(bytes.length)); step >= 1; step /= 2) {
    length += length + step <= bytes.length && fits(bytes.subarray(0, length + step)) ? step : 0;
  }
  return length;
}
