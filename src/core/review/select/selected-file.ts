import type { Entry } from "../../git/entry";
import { covers, needsModel, type Rule } from "../../rules";
import { memoize, memoizeBy } from "../../system/memoize";
import { currentLines, isChanged, type DiffLine } from "../../text/compare-lines";
import { maskVersions } from "../../text/mask-secrets";
import { findInLine, mayMatchUndecoded } from "./match-line";
import type { SkipReason } from "./skip-reasons";

export interface SelectedFile extends Entry {
  /** Empty for a file that was not read. A skipped file can have some, for pattern rules. */
  lines: DiffLine[];
  /** Why the model does not read it. */
  skip?: SkipReason;
  /** Only the change itself says that it is secret. It is not sent, and no rule of the model passes it. */
  isNewlySecret?: boolean;
  /** The rules that cover it only since it was moved. */
  newTo?: Set<Rule>;
  /** Set on the view that those rules get. */
  isShownAsNew?: boolean;
}

/** The lines as they may be quoted, at the same indexes as `file.lines`. */
export const maskedLines = memoize((file: SelectedFile): DiffLine[] => {
  if (file.skip === "secret" || file.skip === "ignored" || file.skip === "settings") {
    return [];
  }
  // Each side on its own: where a key is replaced, the end of the old one must not uncover the new.
  const sides = [currentLines(file.lines)];
  if (file.lines.some((line) => line.kind === "removed")) {
    sides.push(file.lines.filter((line) => line.kind !== "added"));
  }
  const masked = new Map<DiffLine, string>();
  for (const [side, texts] of maskVersions(sides.map((lines) => lines.map(({ text }) => text))).entries()) {
    texts.forEach((text, index) => {
      const line = sides[side]?.[index] as DiffLine;
      if (text !== line.text) {
        masked.set(line, text);
      }
    });
  }
  return masked.size === 0 ? file.lines : file.lines.map((line) => ({ ...line, text: masked.get(line) ?? line.text }));
});

/** The lines as they may be sent to a model. */
export function shareableLines(file: SelectedFile): DiffLine[] {
  return file.skip ? [] : maskedLines(file);
}

/** A file as one rule sees it. To a rule that newly covers it, every line is added. */
export function asSeenBy(rule: Rule, file: SelectedFile): SelectedFile {
  return file.newTo?.has(rule) ? asNew(file) : file;
}

const asNew = memoize((file: SelectedFile): SelectedFile => ({
  ...file,
  lines: currentLines(file.lines).map((line) => ({ ...line, kind: "added", moved: undefined })),
  newTo: undefined,
  isShownAsNew: true,
}));

/** It could not be read, so it may hold anything. */
export function isUnread({ skip }: SelectedFile): boolean {
  return skip === "oversized" || skip === "unreadable" || skip === "not-fetched";
}

/** Whether a file brings a rule into play, by its path and by `@when`. */
export function triggers(file: SelectedFile, rule: Rule): boolean {
  // Moving a file away is a change to the place that it left.
  const hasLeft = file.oldPath !== undefined && rule.scope === "diff" && needsModel(rule) && covers(rule, file.oldPath);
  if (
    file.skip === "settings" ||
    file.skip === "ignored" ||
    file.skip === "merged" ||
    !(hasLeft || covers(rule, file.path))
  ) {
    return false;
  }
  return !rule.when || isUnread(file) || matchesWhen(asSeenBy(rule, file), rule);
}

/** Several steps of a review ask this. */
const matchesWhen = memoizeBy(({ lines }: SelectedFile, { when, scope }: Rule) =>
  lines.some(
    (line) =>
      (scope === "state" ? line.kind !== "removed" : isChanged(line)) &&
      when &&
      (findInLine(when, line) !== undefined || (line.undecoded !== undefined && mayMatchUndecoded(when))),
  ),
);

/**
 * Whether a rule that looks at one file at a time looks at this one. A pattern reads whatever has lines. The model
 * reads what is not skipped, and of a secret file only the name.
 */
export function isSubject(file: SelectedFile, rule: Rule): boolean {
  const isGone = rule.scope === "state" && file.status === "deleted";
  const isRead = !file.skip || file.skip === "secret" || (!needsModel(rule) && file.lines.length > 0);
  return isRead && !isGone && triggers(file, rule);
}
