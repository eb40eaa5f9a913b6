const OPENING = "[masked ";

/** What stands in for a secret. It names the kind, so that a rule against keys in code can still be judged. */
export function maskOf(kind: string): string {
  return `${OPENING}${kind}]`;
}

export function holdsMask(text: string): boolean {
  return text.includes(OPENING);
}

/** Generated values switch between letters, capitals and digits far more often than names and words do. */
export function looksRandom(value: string): boolean {
  const switches = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return value.length >= 16 && /\d/.test(value) && switches >= Math.max(5, value.length / 5);
}
