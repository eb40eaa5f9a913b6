// Lines with their ends, one character for each byte. Joining them gives the same bytes, whatever the encoding.

const UTF16_LINES: Record<string, RegExp> = {
  fffe: /(?:[^][^])*?\n\0|[^]+/g,
  feff: /(?:[^][^])*?\0\n|[^]+/g,
};

export function splitRaw(bytes: Buffer): string[] {
  return bytes.toString("latin1").match(UTF16_LINES[bytes.toString("hex", 0, 2)] ?? /[^\n]*\n|[^\n]+/g) ?? [];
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
