import { lastAtOrBefore } from "./span";

/** A text by lines, counted from 1 as an editor does. The line after the last is empty, and starts at the end. */
export class Lines {
  private readonly starts = [0];
  readonly count: number;

  constructor(readonly text: string) {
    for (const end of text.matchAll(/\r\n?|\n/g)) {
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
    return this.text.split(/\r\n?|\n/, this.count);
  }

  lineOf(offset: number): number {
    return lastAtOrBefore(this.starts, offset, (start) => start) + 1;
  }

  /** The first line from here on that is not blank. */
  nextFilled(line: number): string {
    const filled = /\S/g;
    filled.lastIndex = this.start(line);
    return this.at(this.lineOf(filled.exec(this.text)?.index ?? this.text.length));
  }
}
