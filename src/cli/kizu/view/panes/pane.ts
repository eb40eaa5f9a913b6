import type { ScreenLine } from "../tty/cells";

/** A part of the screen. */
export interface Pane {
  lines: ScreenLine[];
  /** `line` counts from the pane's first line. */
  onClick?: (line: number) => unknown;
  onWheel?: (direction: 1 | -1) => Promise<void>;
}
