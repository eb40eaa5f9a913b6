/** Quotes a word for a POSIX shell. */
export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Quotes it only if it needs quotes. */
export function shellWord(word: string): string {
  return /^[\w./:@+-][\w./:@+^~-]*$/.test(word) ? word : shellQuote(word);
}
