import { rangeAt } from "../../text/ranges";
import type { CommentStyle, Language } from "./layout";

/** Enough of a language to tell code from comments and literals, for those that have no parser here. */
export interface Lexicon {
  style: CommentStyle;
  comments: RegExp[];
  /** Strings and other tokens that can contain a line break, or something that looks like the start of a comment. */
  literals: RegExp[];
  hazards?: RegExp;
}

/** The end of the text. A token that is never closed runs to it, which is both safe and linear. */
const END = "(?![^])";

const escaped = (text: string) => text.replace(/[^\w\s]/g, "\\$&");

/** From `open` to `close`, with no escapes. */
export function raw(open: string, close = open): RegExp {
  return new RegExp(`${escaped(open)}[^]*?(?:${escaped(close)}|${END})`);
}

/** Between two of `quote`, with backslash escapes. */
export function quoted(quote: string): RegExp {
  return new RegExp(`${escaped(quote)}(?:\\\\[^]?|[^\\\\])*?(?:${escaped(quote)}|${END})`);
}

/** Delimiters that can nest, such as `{- {- -} -}`. */
export function nested(open: string, close: string, inside = "[^]"): RegExp {
  const wrap = (content: string) => `${escaped(open)}(?:${content})*?(?:${escaped(close)}|${END})`;
  let pattern = wrap(inside);
  for (let depth = 1; depth < 8; depth++) {
    pattern = wrap(`${pattern}|${inside}`);
  }
  return new RegExp(pattern);
}

export function languageFrom({ style, comments, literals, hazards }: Lexicon): Language {
  const either = (patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");

  return {
    hazards,
    read(text) {
      const token = new RegExp(`(?<comment>${either(comments)})|${either(literals)}`, "gm");
      const tokens = [...text.matchAll(token)].map(({ 0: { length }, index, groups }) => ({
        start: index,
        end: index + length,
        isComment: groups?.comment !== undefined,
      }));
      return Promise.resolve({
        styleAt: (offset) => (rangeAt(tokens, offset - 1) ? undefined : style),
        commentAt: (offset) => [rangeAt(tokens, offset)].find((it) => it?.isComment),
      });
    },
  };
}
