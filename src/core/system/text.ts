import { isUtf8 } from "node:buffer";
import { t } from "@vscode/l10n";
import { KanzakiError } from "./error";

export interface Encoding {
  name: string;
  /** Only valid UTF-8 and a byte order mark speak for themselves. */
  isGuess: boolean;
  decode(bytes: Buffer): string;
}

const utf8: Encoding = { name: "UTF-8", isGuess: false, decode: (bytes) => new TextDecoder().decode(bytes) };

/** A few words cannot tell one single-byte encoding from another, so only the commonest is here. */
const CANDIDATES = ["UTF-8", "UTF-16", "CP932", "EUC-JP", "GB18030", "Big5", "CP949", "Windows-1252"];

/** A guess is good enough to show a file. Whoever judges text by it must heed `isGuess`. */
export async function encodingOf(bytes: Buffer): Promise<Encoding> {
  if (isUtf8(bytes)) {
    return utf8;
  }
  const [{ detect }, { default: iconv }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  // Only the words that are not ASCII tell. The code around them would outvote a short Japanese comment.
  const words = bytes.toString("latin1").match(/[!-~]{0,20}[\x80-\xff][!-\xff]*/g) ?? [];
  const guess = detect(Buffer.from(words.join(" "), "latin1"), { detectEncodings: CANDIDATES }).encoding ?? "UTF-8";
  const name = guess === "UTF-16" && bytes[0] === 0xfe ? "UTF-16BE" : guess.replace("CP932", "Shift_JIS");
  return { name, isGuess: guess !== "UTF-16", decode: (encoded) => iconv.decode(encoded, name) };
}

/** Nothing for an unknown name, or for an encoding that would hide plain ASCII from a review. */
export async function encodingNamed(name: string): Promise<Encoding | undefined> {
  const { default: iconv } = await import("iconv-lite");
  const decode = (bytes: Buffer) => iconv.decode(bytes, name);
  const sample = "a+b&c\n";
  return iconv.encodingExists(name) && decode(Buffer.from(sample)) === sample
    ? { name, isGuess: false, decode }
    : undefined;
}

/** Reads a file that steers a review. A guess could garble a rule unseen, so only Unicode will do. */
export async function decodeSettings(bytes: Buffer, path: string): Promise<string> {
  const encoding = await encodingOf(bytes);
  const text = encoding.decode(bytes);
  if (encoding.isGuess || text.includes("\0")) {
    throw notUtf8(path, text.includes("\0") ? "UTF-16" : encoding.name);
  }
  return text;
}

export function notUtf8(path: string, guess: string): KanzakiError {
  return new KanzakiError(
    "bad-input",
    t`${path} is in another encoding than UTF-8 (the closest match is ${guess}). Save it as UTF-8.`,
  );
}

/** Lines as git counts them, without their ends. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** Shows control, direction and tag characters as escapes, so that nothing obeys what the reader cannot see. */
export function printable(text: string): string {
  return text.replace(
    /(?!\t)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu,
    (character) => `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`,
  );
}

export function oneLine(text: string): string {
  return text.replace(/\s*[\r\n]\s*/g, " ").trim();
}
