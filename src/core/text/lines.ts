// The one place where text is split into lines. Git ends a line only at LF or CRLF. An editor ends one at a lone CR too.
import { encodingOfMark } from "./decode";
import { lastAtOrBefore } from "./ranges";

const EDITOR_LINE_END = /\r\n?|\n/g;

/** Lines as git counts them, without their ends. "a\n" is one line. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** Lines as an editor shows them, without their ends or a byte order mark. "a\n" is two lines, and the last is empty. */
export function splitEditorLines(text: string): string[] {
  return text.replace(/^\uFEFF/, "").split(EDITOR_LINE_END);
}

/** Converts between offsets and an editor's line numbers, which start at 1. A line past the last is empty. */
export class LineIndex {
  private readonly starts = [0];
  /** Without the empty line after a final line end. */
  readonly count: number;

  constructor(readonly text: string) {
    for (const end of text.matchAll(EDITOR_LINE_END)) {
      this.starts.push(end.index + end[0].length);
    }
    this.count = this.starts.length - (this.starts.at(-1) === text.length ? 1 : 0);
  }

  start(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  /** Without its line end. */
  at(line: number): string {
    return line < 1 ? "" : this.text.slice(this.start(line), this.start(line + 1)).replace(/\r?\n?$/, "");
  }

  /** Empty for a last line that has none. */
  ending(line: number): string {
    return line < 1 ? "" : this.text.slice(this.start(line) + this.at(line).length, this.start(line + 1));
  }

  all(): string[] {
    return this.text.split(EDITOR_LINE_END, this.count);
  }

  lineOf(offset: number): number {
    return lastAtOrBefore(this.starts, offset, (start) => start) + 1;
  }

  /** The text of the first line from `line` on that is not blank. */
  nextNonBlank(line: number): string {
    const nonBlank = /\S/g;
    nonBlank.lastIndex = this.start(line);
    return this.at(this.lineOf(nonBlank.exec(this.text)?.index ?? this.text.length));
  }
}

const UTF16_LINES: Record<string, RegExp> = {
  "UTF-16LE": /(?:[^][^])*?\n\0|[^]+/g,
  "UTF-16BE": /(?:[^][^])*?\0\n|[^]+/g,
};

/** Git's lines with their ends, as one character for each byte. Joining them gives the same bytes in any encoding. */
export function splitByteLines(bytes: Buffer, encoding = encodingOfMark(bytes)): string[] {
  return bytes.toString("latin1").match(UTF16_LINES[encoding ?? ""] ?? /[^\n]*\n|[^\n]+/g) ?? [];
}

export function joinByteLines(lines: string[]): Buffer {
  return Buffer.from(lines.join(""), "latin1");
}

export function lineEndOf(line: string): string {
  return line.endsWith("\r\n") ? "\r\n" : line.endsWith("\n") ? "\n" : "";
}

/** A last line that has no end stays without one. */
export function withLineEnd(line: string, end: string): string {
  const own = lineEndOf(line);
  return own === "" || own === end ? line : line.slice(0, -own.length) + end;
}
