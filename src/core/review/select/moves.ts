// Tells code that was moved from code that was written, so that its old faults are not blamed on the change.
import { covers, type Rule } from "../../rules";
import type { DiffLine } from "../../text/compare-lines";
import type { SelectedFile } from "./selected-file";

const FEWEST_LINES = 3;
const FEWEST_LETTERS = 40;
/** A line that was removed in more places than this says nothing about where a block came from. */
const MOST_ORIGINS = 20;

interface Place {
  file: SelectedFile;
  index: number;
  /** The run of changed lines that it is in. */
  hunk: number;
}

/** Sets `moved` on each block that was removed in one place and added in another, whatever its indentation. */
export function markMoves(files: SelectedFile[], rules: Rule[]): void {
  const removed = new Map<string, Place[]>();
  const added: Place[] = [];
  let hunk = 0;
  for (const file of files.filter(({ skip }) => !skip)) {
    hunk++;
    file.lines.forEach(({ kind, text }, index) => {
      // Wrapping a block in an `if` can leave a blank line or a brace in place. That is no move.
      hunk += Number(kind === "kept" && /\w/.test(text));
      if (kind === "removed") {
        const places = removed.get(text.trim()) ?? [];
        removed.set(text.trim(), places);
        places.push({ file, index, hunk });
      } else if (kind === "added") {
        added.push({ file, index, hunk });
      }
    });
  }

  for (const to of removed.size > 0 ? added : []) {
    const first = to.file.lines[to.index] as DiffLine;
    const origins = first.moved || !/\w/.test(first.text) ? [] : (removed.get(first.text.trim()) ?? []);
    for (const from of origins.length > MOST_ORIGINS ? [] : origins) {
      const pairs = from.hunk === to.hunk ? [] : equalRun(from, to);
      const letters = pairs.reduce((sum, [line]) => sum + line.text.replace(/\W/g, "").length, 0);
      if (pairs.length >= FEWEST_LINES && letters >= FEWEST_LETTERS && wasUnderSameRules(from.file, to.file, rules)) {
        for (const [old, now] of pairs) {
          [old.moved, now.moved] = [to.file.path, from.file.path];
        }
      }
    }
  }
}

function equalRun(from: Place, to: Place): [old: DiffLine, now: DiffLine][] {
  const pairs: [DiffLine, DiffLine][] = [];
  const indentOf = ({ text }: DiffLine) => text.search(/\S/);
  let shift: number | undefined;
  for (;;) {
    const [old, now] = [from.file.lines[from.index + pairs.length], to.file.lines[to.index + pairs.length]];
    if (
      old?.kind !== "removed" ||
      now?.kind !== "added" ||
      (old.moved ?? now.moved) ||
      old.text.trim() !== now.text.trim()
    ) {
      return pairs;
    }
    // All of a block shifts alike. A line that shifts on its own may have left its `if`.
    shift ??= indentOf(now) - indentOf(old);
    if (indentOf(now) >= 0 && indentOf(now) - indentOf(old) !== shift) {
      return pairs;
    }
    pairs.push([old, now]);
  }
}

/** Code that comes under a rule by moving is new to that rule. */
function wasUnderSameRules(from: SelectedFile, to: SelectedFile, rules: Rule[]): boolean {
  return from === to || rules.every((rule) => !covers(rule, to.path) || covers(rule, from.oldPath ?? from.path));
}
