// The one place where bytes become text: as UTF-8, or as a byte order mark or .gitattributes says. Nothing is guessed.
import { isUtf8 } from "node:buffer";

export interface Encoding {
  name: string;
  /** Drops a byte order mark. Bytes that mean nothing in this encoding become U+FFFD. */
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

export const UTF8: Encoding = {
  name: "UTF-8",
  decode: (bytes) => new TextDecoder().decode(bytes),
  encode: (text) => Buffer.from(text),
};

const MARKS: Partial<Record<string, string>> = { fffe: "UTF-16LE", feff: "UTF-16BE" };

/** The encoding that a UTF-16 byte order mark names. */
export function encodingOfMark(bytes: Buffer): string | undefined {
  return MARKS[bytes.toString("hex", 0, 2)];
}

/** Whether these bytes read the same whatever .gitattributes says, so that git need not be asked. */
export function isSelfEvident(bytes: Buffer): boolean {
  return encodingOfMark(bytes) !== undefined || (isUtf8(bytes) && !bytes.includes(0));
}

/** `declared` is the name from .gitattributes. One that is unknown, or that would hide plain ASCII, is not used. */
export async function encodingOf(bytes: Buffer, declared?: string): Promise<Encoding> {
  const name = encodingOfMark(bytes) ?? (declared && applicable(declared, bytes));
  if (!name) {
    return UTF8;
  }
  const { default: iconv } = await import("iconv-lite");
  const encoding: Encoding = {
    name,
    decode: (encoded) => iconv.decode(encoded, name),
    encode: (text) => Buffer.from(iconv.encode(text, name)),
  };
  const ascii = "a+b&c\n";
  return isUtf16(name) || (iconv.encodingExists(name) && encoding.decode(Buffer.from(ascii)) === ascii)
    ? encoding
    : UTF8;
}

/** With `working-tree-encoding`, git stores a file as UTF-8, so the name fits only its copy on disk. */
function applicable(declared: string, bytes: Buffer): string | undefined {
  if (isUtf16(declared)) {
    return bytes.includes(0) ? (/be/i.test(declared) ? "UTF-16BE" : "UTF-16LE") : undefined;
  }
  return isUtf8(bytes) || /^utf-?8/i.test(declared) ? undefined : declared;
}

export function isUtf16(name: string): boolean {
  return /^utf-?16/i.test(name);
}

export async function decode(bytes: Buffer, declared?: string): Promise<string> {
  return (await encodingOf(bytes, declared)).decode(bytes);
}
