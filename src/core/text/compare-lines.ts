import type { Irregularity } from "./decode-lines";

/** The line numbers that a change took from the old side and put into the new. */
export interface Edits {
  removed: Set<number>;
  added: Set<number>;
}

/** A line of either side of a file. A removed line has the number of the line that now stands in its place. */
export interface DiffLine extends Irregularity {
  kind: "kept" | "added" | "removed";
  number: number;
  text: string;
  /** For a line of a block that was only moved: the file that the block came from, or went to. */
  moved?: string;
}

/**
 * Both sides of a file in one list. Git's `edits` are used if they fit the two texts. They do not fit for a file that
 * git takes for binary (UTF-16), passes through a filter, or read before its latest write.
 */
export async function compareLines(before: string[], after: string[], edits?: Edits): Promise<DiffLine[]> {
  return (edits && interleave(before, after, edits)) ?? interleave(before, after, await findEdits(before, after)) ?? [];
}

/** Undefined when the edits do not turn `before` into `after`. */
export function interleave(before: string[], after: string[], { removed, added }: Edits): DiffLine[] | undefined {
  const lines: DiffLine[] = [];
  for (let old = 1, number = 1; old <= before.length || number <= after.length;) {
    const oldText = before[old - 1];
    const text = after[number - 1];
    if (oldText !== undefined && removed.has(old)) {
      lines.push({ kind: "removed", number, text: oldText });
      old++;
    } else if (text !== undefined && added.has(number)) {
      lines.push({ kind: "added", number: number++, text });
    } else if (text !== undefined && text === oldText) {
      lines.push({ kind: "kept", number: number++, text });
      old++;
    } else {
      return undefined;
    }
  }
  return lines;
}

async function findEdits(before: string[], after: string[]): Promise<Edits> {
  const everyNumber = (lines: string[]) => new Set(lines.map((_, index) => index + 1));
  const edits = { removed: everyNumber(before), added: everyNumber(after) };
  if (before.length === 0 || after.length === 0) {
    return edits;
  }

  const { commonLines } = await import("./common-lines");
  for (const [old, number] of commonLines(before, after)) {
    edits.removed.delete(old);
    edits.added.delete(number);
  }
  return edits;
}

/** For a merge: keeps only the changes that also differ from another parent. The rest came from that parent. */
export function changedInBoth(lines: DiffLine[], otherLines: DiffLine[]): DiffLine[] {
  const added = new Set(otherLines.filter((line) => line.kind === "added").map((line) => line.number));
  const removed = new Set(otherLines.filter((line) => line.kind === "removed").map((line) => line.text));
  return lines
    .filter((line) => line.kind !== "removed" || removed.has(line.text))
    .map((line) => (line.kind === "added" && !added.has(line.number) ? { ...line, kind: "kept" } : line));
}

export function isChanged(line: DiffLine): boolean {
  return line.kind !== "kept";
}

/** The file as it stands after the change. */
export function currentLines(lines: DiffLine[]): DiffLine[] {
  return lines.filter((line) => line.kind !== "removed");
}
