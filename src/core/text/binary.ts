import { encodingOfMark, UTF8 } from "./decode";
import { splitLines } from "./lines";

/** As far as git looks. */
export const SAMPLE_BYTES = 8000;
/** Not Ctrl+Z, which ends a text file from DOS. */
// eslint-disable-next-line no-control-regex
const CONTROL = /[\0-\x08\x0e-\x19\x1c-\x1f]/g;

/** Whether much of a file's start is not text. A few control characters do not make a script binary. */
export function looksBinary(bytes: Buffer): boolean {
  const sample = UTF8.decode(bytes.subarray(0, SAMPLE_BYTES));
  const controls = sample.match(CONTROL)?.length ?? 0;
  const undecoded = sample.match(/\uFFFD/g)?.length ?? 0;
  return !encodingOfMark(bytes) && controls > 0 && controls + undecoded > 0.25 * sample.length;
}

/** What `strings` would show of each line: its stretches of printable ASCII that are too long to be chance. */
export function printableParts(bytes: Buffer): string[] {
  const text = bytes.toString("latin1").replace(/(?:[\t-~]\0{1,3}){4,}/g, (wide) => wide.replaceAll("\0", ""));
  return splitLines(text).map((line) => line.match(/^[\t -~]+$|[\t -~]{8,}/g)?.join("\r") ?? "");
}
