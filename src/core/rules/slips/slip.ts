import type { Repair } from "../editing/repair";
import type { SourceRange } from "../parse/problem";

/** Stable: documented in docs/rules.md. */
export type SlipCode = "unread-tag" | "unread-glob" | "nested-heading" | "unindented-example" | "unread-example";

/** Valid text that does not do what its writer must have meant. */
export interface Slip extends SourceRange {
  code: SlipCode;
  /** What happens now, then how to fix it. */
  message: string;
  /** The most likely first. */
  repairs: Repair[];
}

/** A piece of one line. `line` counts from 1, and the offsets from 0. */
export interface Piece {
  line: number;
  source: string;
  start: number;
  end: number;
}

export function slipAt({ line, start, end }: Piece, code: SlipCode, message: string, repairs: Repair[]): Slip {
  return { code, line, column: start + 1, endColumn: end + 1, message, repairs };
}

export function replacing({ line, source, start, end }: Piece, title: string, text: string): Repair {
  return { title, line, endLine: line + 1, lines: [source.slice(0, start) + text + source.slice(end)] };
}
