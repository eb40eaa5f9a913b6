import { RE2JS } from "re2js";

/** A user's regular expression. It runs in linear time, so no line can stall a review. */
export interface Pattern {
  /** As written, with its slashes and flags. */
  literal: string;
  /** The offsets of the first match. */
  find(text: string): { start: number; end: number } | undefined;
}

const FLAGS: Record<string, number> = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL, g: 0, u: 0 };

/** Throws when the pattern or a flag is not valid. */
export function compilePattern(source: string, flags: string): Pattern {
  let bits = 0;
  for (const flag of flags) {
    const bit = FLAGS[flag];
    if (bit === undefined) {
      throw new SyntaxError(`unknown flag: ${flag}`);
    }
    bits |= bit;
  }

  const compiled = RE2JS.compile(RE2JS.translateRegExp(source), bits);
  return {
    literal: `/${source}/${flags}`,
    find(text) {
      // `test` is many times faster than locating a match, and nearly every line has none.
      const matcher = compiled.test(text) ? compiled.matcher(text) : undefined;
      return matcher?.find() ? { start: matcher.start(), end: matcher.end() } : undefined;
    },
  };
}
