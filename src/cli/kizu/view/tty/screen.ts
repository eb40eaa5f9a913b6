import escapes from "ansi-escapes";
import type { ScreenLine } from "./cells";
import { paint } from "./paint";

export interface Size {
  width: number;
  height: number;
}

export interface Frame {
  lines: ScreenLine[];
  /** The column of the text cursor on the last line, where an input method opens its window. */
  caret?: number;
}

/** Private modes, by their numbers in xterm's list of control sequences. */
const MODES = { wrap: [7], mouse: [1000, 1006], focus: [1004], paste: [2004], wholeFrames: [2026] };
const set = (modes: number[], isOn: boolean) => modes.map((mode) => `\x1b[?${mode}${isOn ? "h" : "l"}`).join("");

/** Draws on the terminal's alternate screen. Only the lines that differ from the last frame are written. */
export class Screen {
  private isOurs = false;
  private painted: string[] = [];

  constructor(private readonly hasMouse: boolean) {
    // This runs after a crash too, before Node prints the stack.
    process.on("exit", () => this.leave());
  }

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  enter(): void {
    this.isOurs = true;
    process.stdin.setRawMode(true).resume();
    this.write(escapes.enterAlternativeScreen + escapes.cursorHide + this.modes(true));
    this.invalidate();
  }

  leave(): void {
    if (this.isOurs) {
      this.isOurs = false;
      process.stdout.write(this.modes(false) + escapes.cursorShow + escapes.exitAlternativeScreen);
      process.stdin.setRawMode(false).pause();
    }
  }

  get isLent(): boolean {
    return !this.isOurs;
  }

  /** The answer comes as input, if the terminal gives one. */
  askBackground(): void {
    this.write("\x1b]11;?\x07");
  }

  /** Makes the next frame write every line. */
  invalidate(): void {
    this.painted = [];
  }

  show({ lines, caret }: Frame): void {
    const painted = lines.map(paint);
    const changes = painted.map((text, row) =>
      text === this.painted[row] ? "" : escapes.cursorTo(0, row) + escapes.eraseLine + text,
    );
    const cursor = caret === undefined ? "" : escapes.cursorTo(caret, lines.length - 1) + escapes.cursorShow;
    this.painted = painted;
    this.write(
      set(MODES.wholeFrames, true) + escapes.cursorHide + changes.join("") + cursor + set(MODES.wholeFrames, false),
    );
  }

  /** Wrapping is off, so a character that the terminal draws wider than we count cannot spoil the next line. */
  private modes(isOn: boolean): string {
    return set(MODES.wrap, !isOn) + set([...MODES.focus, ...MODES.paste, ...(this.hasMouse ? MODES.mouse : [])], isOn);
  }

  private write(text: string): void {
    if (this.isOurs) {
      process.stdout.write(text);
    }
  }
}
