import type { TextRange } from "../../text/ranges";

export interface CommentStyle {
  open: string;
  /** Empty for a comment that ends with its line. */
  close: string;
  /** It is a comment only in the first column. */
  isUnindented?: boolean;
}

/** Where one text has comments, and where it can take a new one. */
export interface CommentLayout {
  /** How to write a comment on a new line at `offset`, a line's start. Undefined if one could change the meaning. */
  styleAt(offset: number): CommentStyle | undefined;
  /** The comment that contains the character at `offset`. */
  commentAt(offset: number): TextRange | undefined;
}

export interface Language {
  read(text: string): Promise<CommentLayout>;
  /** Matches the first character of whatever has an effect even inside a comment. */
  hazards?: RegExp;
}

export const SLASHES = { open: "//", close: "" };
export const HASH = { open: "#", close: "" };
export const DASHES = { open: "--", close: "" };
export const STARS = { open: "/*", close: "*/" };
export const ANGLES = { open: "<!--", close: "-->" };

/** The tags of template engines, which run before the file's own language sees a comment. */
export const TEMPLATE_TAGS = /\{(?=[{%#])|<(?=[%?])/g;

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gi");
}
