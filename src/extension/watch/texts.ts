// What the live diff's documents are sent. Nothing here may import `vscode`.

/**
 * The editor works out a new text's edits letter by letter, which for two unlike files takes seconds, unless one has
 * more than 100,000 characters. So such a text first arrives with this blank line at its end.
 */
const PADDING = `\n${" ".repeat(100_000)}`;
/** Letters that went and came. The work grows with their square. */
const MOST_EDITED = 2000;
/**
 * If the two sides arrive a moment apart, the editor compares two unlike files, and large ones hold up all else for five
 * seconds. So past this many letters the old side is emptied first: nothing is quicker to compare with.
 */
const MOST_COMPARED = 25_000;

/** The editor would end a line at a lone carriage return, where git does not, and would drop a second BOM. */
export function withGitsLines(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replaceAll("\r", "␍")
    .replace(/^\uFEFF+/, "");
}

/** What to send next to a document that holds `held`. The second step is always `wanted` itself. */
export function stepTowards(wanted: string, held: string, side: "before" | "after"): string {
  const edited = isOneInsertion(wanted, held) ? 0 : lengthOnlyIn(held, wanted) + lengthOnlyIn(wanted, held);
  if (side === "before" && edited > MOST_COMPARED) {
    return "";
  }
  const isLong = Math.max(wanted.length, held.length) >= PADDING.length;
  return !isLong && edited > MOST_EDITED ? wanted + PADDING : wanted;
}

/** Or one removal. The editor finds either at once. */
function isOneInsertion(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  let same = 0;
  while (same < short.length && short[same] === long[same]) {
    same++;
  }
  return long.endsWith(short.slice(same));
}

function lengthOnlyIn(text: string, other: string): number {
  const shared = new Set(other.split("\n"));
  return text.split("\n").reduce((sum, line) => sum + (shared.has(line) ? 0 : line.length), 0);
}
