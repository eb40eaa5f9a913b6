/** Offsets in UTF-16 code units, as JavaScript and VS Code count them. `end` is the first one after it. */
export interface Span {
  start: number;
  end: number;
}

/** Puts `text` in the place of the span. */
export interface TextEdit extends Span {
  text: string;
}

/** Several edits come in order from the last to the first, and do not overlap. */
export function applyEdit(text: string, ...edits: TextEdit[]): string {
  const tails = edits.map((edit, index) => edit.text + text.slice(edit.end, edits[index - 1]?.start));
  return text.slice(0, edits.at(-1)?.start) + tails.reverse().join("");
}

/** A binary search. The index is -1 when every item comes later. */
export function lastAtOrBefore<Item>(sorted: Item[], offset: number, startOf: (item: Item) => number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = startOf(sorted[middle] as Item) <= offset ? [middle + 1, high] : [low, middle];
  }
  return low - 1;
}

/** The span that holds the character at `offset`, of spans that are in order and do not overlap. */
export function spanAt<Item extends Span>(spans: Item[], offset: number): Item | undefined {
  const span = spans[lastAtOrBefore(spans, offset, ({ start }) => start)];
  return span && offset < span.end ? span : undefined;
}
