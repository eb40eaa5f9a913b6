import type { Entry } from "../git/entry";
import { currentLines, isChanged, type Line } from "../git/lines";
import type { Rule } from "../rules/rule";
import { memoize, memoizeBy } from "../system/memoize";
import { withoutPrivateKeys } from "../system/secrets";
import type { SkipReason } from "./skip";

export interface SelectedFile extends Entry {
  /** Empty for a file that was not read. */
  lines: Line[];
  skip?: SkipReason;
}

/** The lines as they may be sent or quoted, at the same indexes as `file.lines`. */
export const shareableLines = memoize((file: SelectedFile): Line[] => {
  if (file.skip) {
    return [];
  }
  if (!file.lines.some((line) => line.text.includes("PRIVATE KEY"))) {
    return file.lines;
  }
  // Each side on its own: where a key is replaced, the end of the old one must not uncover the new.
  const texts = new Map<Line, string>();
  for (const side of [file.lines.filter((line) => line.kind !== "added"), currentLines(file.lines)]) {
    withoutPrivateKeys(side.map((line) => line.text)).forEach((text, index) => {
      const line = side[index] as Line;
      if (text !== line.text) {
        texts.set(line, text);
      }
    });
  }
  return file.lines.map((line) => (texts.has(line) ? { ...line, text: texts.get(line) ?? "" } : line));
});

/** It could not be read, so it may hold anything. */
export function isUnread({ skip }: SelectedFile): boolean {
  return skip === "oversized" || skip === "unreadable";
}

/** Whether a file brings a rule into play, by its path and by `@when`. */
export function triggers(file: SelectedFile, rule: Rule): boolean {
  // Moving a file away is a change to the place that it left.
  const hasLeft = file.oldPath !== undefined && rule.scope === "diff" && !rule.forbid && rule.covers(file.oldPath);
  if (
    file.skip === "settings" ||
    file.skip === "ignored" ||
    file.skip === "merged" ||
    !(hasLeft || rule.covers(file.path))
  ) {
    return false;
  }
  return !rule.when || isUnread(file) || matchesWhen(file, rule);
}

/** Several steps of a review ask this. */
const matchesWhen = memoizeBy(({ lines }: SelectedFile, { when, scope }: Rule) =>
  lines.some((line) => (scope === "state" ? line.kind !== "removed" : isChanged(line)) && when?.find(line.text)),
);

/** Whether a rule that looks at one file at a time looks at this one. For the model, a secret file is only a name. */
export function isSubject(file: SelectedFile, rule: Rule): boolean {
  const isGone = rule.scope === "state" && file.status === "deleted";
  return (!file.skip || file.skip === "secret") && !isGone && triggers(file, rule);
}
