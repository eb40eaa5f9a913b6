import type { Command } from "./config/bindings";
import type { ScreenLine } from "./tty/cells";
import type { Size } from "./tty/screen";

/** A text to read and scroll, such as the keys or a report. */
export class Page {
  private top = 0;
  private height = 1;
  private wrapped: { width: number; lines: ScreenLine[] } | undefined;

  constructor(
    private readonly title: string,
    private readonly linesFor: (width: number) => ScreenLine[],
  ) {}

  visible({ width, height }: Size) {
    const { lines } = (this.wrapped =
      this.wrapped?.width === width ? this.wrapped : { width, lines: this.linesFor(width) });
    this.height = height;
    this.top = Math.max(0, Math.min(this.top, lines.length - height));
    return { title: this.title, lines: lines.slice(this.top, this.top + height), top: this.top, total: lines.length };
  }

  /** Returns false for a command that does not scroll. */
  scroll(command: Command | undefined): boolean {
    const [page, all] = [this.height - 1, Number.MAX_SAFE_INTEGER];
    const down = { down: 1, nextHunk: 1, pageDown: page, toggleSeen: page, bottom: all };
    const distances: Partial<Record<Command, number>> = { ...down, up: -1, previousHunk: -1, pageUp: -page, top: -all };
    const distance = command && distances[command];
    this.top = Math.max(0, this.top + (distance ?? 0));
    return distance !== undefined;
  }
}
