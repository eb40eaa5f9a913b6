import type { CursorRows } from "./cursor";

/** Lines that stay in sight above and below the cursor. */
const MARGIN = 3;

interface Scene extends CursorRows {
  /** Identifies the diff. A new key resets the scrolling. */
  key: string;
  /** The cursor jumped here, so the rows below it should be visible too. */
  isJump: boolean;
  height: number;
  /** A row's height in screen lines. It is called only for rows near the cursor, so a long diff is not slower. */
  heightOf: (index: number) => number;
}

/** Which row of a diff is at the top of its pane. */
export class Viewport {
  private top = 0;
  private last: Pick<Scene, "key" | "rows" | "index"> | undefined;

  /** Scrolls by `rows`. The caller moves the cursor by as many. */
  scroll(rows: number): void {
    this.top += rows;
  }

  topFor({ key, rows, index, isJump: isLeap, height, heightOf }: Scene): number {
    /** The highest row from which those down to `bottom` take at most `lines`. */
    const topAbove = (bottom: number, lines: number) => {
      let top = bottom;
      for (let used = heightOf(bottom); top > 0 && (used += heightOf(top - 1)) <= lines;) {
        top--;
      }
      return top;
    };

    const { last } = this;
    if (last?.key === key && last.rows !== rows && !isLeap) {
      // Rows came or went. The one that had the cursor keeps its place on the screen.
      const kept = rows.findIndex((row) => row === last.rows[last.index]);
      this.top += (kept === -1 ? index : kept) - last.index;
    }
    const margin = Math.min(MARGIN, Math.floor(height / 4));
    const [least, most] = [topAbove(index, isLeap ? height * 0.7 : height - margin), Math.max(0, index - margin)];
    if (last?.key !== key || (isLeap && (this.top < least || this.top > most))) {
      this.top = topAbove(index, height * 0.4);
    }
    const end = rows.length - this.top <= 2 * height ? topAbove(rows.length - 1, height) : Infinity;
    this.top = Math.min(Math.max(least, Math.min(this.top, most)), end);
    this.last = { key, rows, index };
    return this.top;
  }
}
