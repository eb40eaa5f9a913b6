// Decodes a file line by line, and says which lines did not decode.
import { isUtf8 } from "node:buffer";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { encodingOf, isUtf16, UTF8, type Encoding } from "./decode";
import { splitLines, splitByteLines } from "./lines";

/** What there is to add about a line that is not plain UTF-8. */
export interface Irregularity {
  /** The name of the encoding in which its bytes are not text. The line's text then has only their ASCII right. */
  undecoded?: string;
  /** The ASCII in its bytes, where an encoding or a NUL could hide some from a pattern. */
  ascii?: string;
}

export interface DecodedLines {
  texts: string[];
  /** By index into `texts`. Empty for plain UTF-8. */
  irregular: Map<number, Irregularity>;
}

/** Letters with NULs between them, which is UTF-16 or UTF-32 that was read in units too small for it. */
export const WIDE_TEXT = /(?:[^\0]\0{1,3}){4}/;

export function decodeLines(bytes: Buffer, encoding: Encoding): DecodedLines {
  const texts = splitLines(encoding.decode(bytes));
  const irregular = new Map<number, Irregularity>();
  if (encoding === UTF8 && isUtf8(bytes) && !bytes.includes(0)) {
    return { texts, irregular };
  }

  splitByteLines(bytes, encoding.name).forEach((raw, index) => {
    const text = texts[index] ?? "";
    const line = Buffer.from(raw, "latin1");
    const ascii = asciiOf(raw);
    if (!decodes(line, text, encoding)) {
      texts[index] = ascii;
      irregular.set(index, { undecoded: encoding.name });
    } else if (ascii !== text && index < texts.length) {
      irregular.set(index, { ascii });
    }
  });
  return { texts, irregular };
}

/** Reads a file that steers Kanzaki. It refuses one that does not decode, since a garbled rule would go unseen. */
export async function decodeSettings(bytes: Buffer, path: string): Promise<string> {
  const encoding = await encodingOf(bytes);
  const text = encoding.decode(bytes);
  if (text.includes("\0") || [...decodeLines(bytes, encoding).irregular.values()].some((line) => line.undecoded)) {
    throw new KanzakiError("bad-input", t`${path} is in another encoding than UTF-8. Save it as UTF-8.`);
  }
  return text;
}

/** A line of UTF-16 can hold several lines of UTF-8. They stay one line here, with a CR between them. */
function asciiOf(raw: string): string {
  const bytes = Buffer.from(raw.replace(/^(\xff\xfe|\xfe\xff)|\0/g, ""), "latin1");
  return splitLines(UTF8.decode(bytes)).join("\r");
}

function decodes(line: Buffer, text: string, encoding: Encoding): boolean {
  if (WIDE_TEXT.test(text)) {
    return false;
  }
  if (encoding === UTF8) {
    return isUtf8(line);
  }
  if (isUtf16(encoding.name)) {
    return line.length % 2 === 0 && !/\p{Surrogate}/u.test(text) && !holdsNarrowText(line, text);
  }
  // Any bytes are valid in a single-byte encoding, but only UTF-8 is valid UTF-8 for long.
  // A few Chinese characters in GBK can be valid UTF-8 by chance. Then both readings have the same length.
  const [asUtf8 = ""] = splitLines(line.toString());
  const isReallyUtf8 = isUtf8(line) && asUtf8.length !== text.length && /(?:\P{ASCII}\p{ASCII}*){4}/u.test(asUtf8);
  return !text.includes("\uFFFD") && !isReallyUtf8;
}

/**
 * `echo` into a UTF-16 file adds bytes that are valid UTF-16 too: each pair of letters reads as a Chinese character.
 * Such bytes end in a bare line feed, or are ASCII for longer than real Chinese is, or spell characters that it lacks.
 */
function holdsNarrowText(line: Buffer, text: string): boolean {
  const isAscii = (byte: number) => byte >= 32 && byte < 127;
  // Kana and box drawing are pairs of ASCII bytes by nature.
  const isPair = (unit: number) =>
    isAscii(unit >> 8) && (isAscii(unit & 255) || (unit & 255) === 0) && ![0x25, 0x30].includes(unit >> 8);
  const runs = text.replace(/[^]/g, (it) => (isPair(it.charCodeAt(0)) ? it : " ")).match(/[^ ]{4,}/g) ?? [];
  const isNarrow = (run: string) => new Set(run).size >= 10 || /[\u2061-\u207a\u2800-\u2fff\u3400-\u4dff]/.test(run);
  return (line.at(-1) === 10 && line.at(-2) !== 0) || runs.some(isNarrow);
}
