/** Offsets in UTF-16 code units, as JavaScript and VS Code count them. `end` is the first one after the range. */
export interface TextRange {
  start: number;
  end: number;
}

/** Puts `text` in the place of the range. */
export interface TextEdit extends TextRange {
  text: string;
}

/** Several edits come in order from the last to the first, and do not overlap. */
export function applyEdit(text: string, ...edits: TextEdit[]): string {
  const tails = edits.map((edit, index) => edit.text + text.slice(edit.end, edits[index - 1]?.start));
  return text.slice(0, edits.at(-1)?.start) + tails.reverse().join("");
}

/** One edit that turns `before` into `after`, and leaves alone the lines that both start or end with. */
export function editBetween(before: string, after: string): TextEdit {
  const [old, next] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const sharedCount = (a: string[], b: string[]) => [...a, undefined].findIndex((it, at) => !it || it !== b[at]);
  const head = sharedCount(old, next);
  const tail = sharedCount(old.slice(head).reverse(), next.slice(head).reverse());
  return {
    start: old.slice(0, head).join("").length,
    end: old.slice(0, old.length - tail).join("").length,
    text: next.slice(head, next.length - tail).join(""),
  };
}

/** The index of the last item that starts at or before `offset`, or -1. */
export function lastAtOrBefore<Item>(sorted: Item[], offset: number, startOf: (item: Item) => number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = startOf(sorted[middle] as Item) <= offset ? [middle + 1, high] : [low, middle];
  }
  return low - 1;
}

/** The range that contains the character at `offset`. The ranges must be in order and not overlap. */
export function rangeAt<Item extends TextRange>(ranges: Item[], offset: number): Item | undefined {
  const range = ranges[lastAtOrBefore(ranges, offset, ({ start }) => start)];
  return range && offset < range.end ? range : undefined;
}
