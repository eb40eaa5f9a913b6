// Runs micromatch's regular expression on RE2, in linear time. JavaScript's own engine backtracks, and would never
// finish `*a*a*a*a*a*a*a*a*a*b`. RE2 cannot look ahead, so each kind of lookahead is taken out first.
import micromatch from "micromatch";
import { RE2JS } from "re2js";

/** Keeps a wildcard from matching "." and "..", which are not names in a repository. */
const NO_DOT_FOLDER = /\(\?!(?:\(\?:\^\|\\\/\))?\\\.\{[01],[12]\}\(\?:\\\/\|\$\)\)/g;
/** Says that the name goes on. That matters only after a choice that ends in "or the name is over". */
const NOT_AT_END = /(?:\|\$(\)))?\(\?=\.\)/g;
/** JavaScript reads `\é` as `é`, and RE2 refuses it. */
const NEEDLESS_ESCAPE = /\\(?=[^ -~])/g;
const NEGATED_CHOICE = /!\([^()|]*\|[^()]*\)/g;

const LONGEST_GLOB = 10_000;
const MOST_BRACKETS = 100;
const MOST_NEGATED_CHOICES = 8;

/** The parser refuses such a glob, which would otherwise be slow or match nothing. */
export function isTooComplex(glob: string): boolean {
  const count = (parts: RegExp) => glob.match(parts)?.length ?? 0;
  const looksAround = /\(\?<?[!=]/.test(glob);
  return (
    looksAround || glob.length > LONGEST_GLOB || count(/[({[]/g) > MOST_BRACKETS || count(/!\(/g) > MOST_NEGATED_CHOICES
  );
}

/** `*.!(js|ts)` is read as "`*.*`, but not `*.(js|ts)`". */
export function matcherFor(pattern: string): (name: string) => boolean {
  const negations = [...pattern.matchAll(NEGATED_CHOICE)].map(({ index }) => index);
  if (negations.length === 0) {
    return compile(pattern);
  }
  const withEach = (replacement: (choice: string, at: number) => string) =>
    compile(pattern.replace(NEGATED_CHOICE, replacement));
  const anything = "@(*|)";
  const takes = withEach(() => anything);
  const leaves = negations.map((index) => withEach((choice, at) => (at === index ? `@${choice.slice(1)}` : anything)));
  // As "b" does in `{a!(x|y),b}`. A name that is matched holds no line break.
  const avoidsThem = withEach(() => "\n");
  return (name) => takes(name) && (avoidsThem(name) || !leaves.some((test) => test(name)));
}

/** It waits for the first name, since a quicker test rules out most globs of a long rules file. */
function compile(pattern: string): (name: string) => boolean {
  let compiled: RE2JS | undefined;
  return (name) => (compiled ??= toRe2(pattern)).test(name);
}

function toRe2(pattern: string): RE2JS {
  try {
    const { source } = micromatch.makeRe(pattern, { dot: true, windows: false });
    const plain = source.replace(NO_DOT_FOLDER, "").replace(NOT_AT_END, "$1").replace(NEEDLESS_ESCAPE, "");
    return RE2JS.compile(RE2JS.translateRegExp(plain));
  } catch {
    // As in micromatch, a glob that is not valid matches nothing. `findUnmatched` warns of it.
    return RE2JS.compile("$.");
  }
}
