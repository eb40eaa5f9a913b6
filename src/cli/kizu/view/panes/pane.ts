import type { Line } from "../tty/cells";

/** A part of the screen. */
export interface Pane {
  lines: Line[];
  /** Counted from its own first line. */
  onClick?: (line: number) => Promise<void> | undefined;
  onWheel?: (direction: 1 | -1) => Promise<void>;
}
