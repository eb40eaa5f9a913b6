import type { DiffLine } from "./compare-lines";

/** Lines `start` to `start + count - 1`, from 1. With a count of 0, the gap above `start`. */
export interface LineRange {
  start: number;
  count: number;
}

/** Consecutive changed lines. */
export interface LineChange {
  before: LineRange;
  after: LineRange;
}

export function lineChangesIn(lines: DiffLine[]): LineChange[] {
  const changes: LineChange[] = [];
  let change: LineChange | undefined;
  let old = 1;
  for (const { kind, number } of lines) {
    if (kind === "kept") {
      change = undefined;
    } else {
      if (!change) {
        change = { before: { start: old, count: 0 }, after: { start: number, count: 0 } };
        changes.push(change);
      }
      change[kind === "added" ? "after" : "before"].count++;
    }
    old += kind === "added" ? 0 : 1;
  }
  return changes;
}

/** How many lines lie between two ranges. It is 0 if they only meet, and negative if they overlap. */
export function linesBetween(one: LineRange, other: LineRange): number {
  return Math.max(one.start - (other.start + other.count), other.start - (one.start + one.count));
}
