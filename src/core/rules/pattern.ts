import { t } from "@vscode/l10n";
import { RE2JS } from "re2js";
import { messageOf } from "../system/error";
import { memoize } from "../system/memoize";

/** A user's regular expression. It runs in linear time, so no line can stall a review. */
export interface Pattern {
  /** As written, with its slashes and flags. */
  literal: string;
}

const FLAGS: Record<string, number> = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL, g: 0, u: 0 };

/** Throws when the pattern or a flag is not valid, with a message for the user. */
export function checkedPattern(source: string, flags: string): Pattern {
  const pattern = { literal: `/${source}/${flags}` };
  compiledOf(pattern);
  return pattern;
}

/** The offsets of the first match. */
export function findPattern(pattern: Pattern, text: string): { start: number; end: number } | undefined {
  const compiled = compiledOf(pattern);
  // `test` is many times faster than locating a match, and nearly every line has none.
  const matcher = compiled.test(text) ? compiled.matcher(text) : undefined;
  return matcher?.find() ? { start: matcher.start(), end: matcher.end() } : undefined;
}

const compiledOf = memoize(({ literal }: Pattern): RE2JS => {
  const end = literal.lastIndexOf("/");
  const [source, flags] = [literal.slice(1, end), literal.slice(end + 1)];
  let bits = 0;
  for (const flag of flags) {
    const bit = FLAGS[flag];
    if (bit === undefined) {
      throw new SyntaxError(t`${flag} is not a flag. Use i to ignore letter case, or no flag.`);
    }
    bits |= bit;
  }
  if (source.match(/\\.|\[(?:\\.|[^\]\\])*\]/g)?.includes("\\n")) {
    throw new SyntaxError(
      t`A pattern reads one line at a time, so it never meets a line break. Use $ for the end of a line.`,
    );
  }

  return compile(source, bits);
});

function compile(source: string, bits: number): RE2JS {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source), bits);
  } catch (error) {
    const cause = messageOf(error).replace("error parsing regexp: ", "");
    const message = t`The pattern is not valid (${cause}). Use RE2 syntax, which has no lookaround or backreferences.`;
    throw new SyntaxError(message, { cause: error });
  }
}
