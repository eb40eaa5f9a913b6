import type { ForegroundColorName } from "chalk";

/** One of the terminal's own sixteen, one of its 256, or any. */
export type Color = ForegroundColorName | number | `#${string}`;

export interface Style {
  color?: Color;
  background?: Color;
  bold?: boolean;
  dim?: boolean;
  inverse?: boolean;
  underline?: boolean;
}
