// Patterns for `Snapshot.search`. They mean the same to JavaScript, Perl and POSIX.

/** A compiled pattern has a limit of size. */
const NAMES_IN_PATTERN = 300;

export function escaped(text: string): string {
  return text.replace(/[\\^$.|?*+()[{]/g, "\\$&");
}

/** Patterns that together match each of `names`. */
export function anyOf(names: string[]): string[] {
  const distinct = [...new Set(names)].sort().map(escaped);
  return Array.from({ length: Math.ceil(distinct.length / NAMES_IN_PATTERN) }, (_, index) =>
    distinct.slice(index * NAMES_IN_PATTERN, (index + 1) * NAMES_IN_PATTERN).join("|"),
  );
}

export function wordPattern(names: string): string {
  return `(^|[^A-Za-z0-9_])(${names})([^A-Za-z0-9_]|$)`;
}

export function inAnyCase(text: string): string {
  return text.replace(/[a-z]|[^a-z]+/gi, (it) =>
    /[a-z]/i.test(it) ? `[${it.toLowerCase()}${it.toUpperCase()}]` : escaped(it),
  );
}
