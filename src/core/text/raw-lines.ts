// Lines with their ends, one character for each byte. Joining them gives the same bytes, whatever the encoding.
import { encodingOfMark } from "./decode";

const UTF16_LINES: Record<string, RegExp> = {
  "UTF-16LE": /(?:[^][^])*?\n\0|[^]+/g,
  "UTF-16BE": /(?:[^][^])*?\0\n|[^]+/g,
};

export function splitRaw(bytes: Buffer, encoding = encodingOfMark(bytes)): string[] {
  return bytes.toString("latin1").match(UTF16_LINES[encoding ?? ""] ?? /[^\n]*\n|[^\n]+/g) ?? [];
}

export function joinRaw(lines: string[]): Buffer {
  return Buffer.from(lines.join(""), "latin1");
}

export function endOf(line: string): string {
  return line.endsWith("\r\n") ? "\r\n" : line.endsWith("\n") ? "\n" : "";
}

/** A last line that has no end stays without one. */
export function withEnd(line: string, end: string): string {
  const own = endOf(line);
  return own === "" || own === end ? line : line.slice(0, -own.length) + end;
}
