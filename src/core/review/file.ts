import type { Entry } from "../git/entry";
import { currentLines, isChanged, type Line } from "../git/lines";
import type { Rule } from "../rules/rule";
import { memoize } from "../system/memoize";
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
  const texts = withoutPrivateKeys(file.lines.map((line) => line.text));
  return file.lines.map((line, index) => (texts[index] === line.text ? line : { ...line, text: texts[index] ?? "" }));
});

/** Whether a file brings a rule into play, by its path and by `@when`. */
export function triggers(file: SelectedFile, rule: Rule): boolean {
  if (file.skip === "settings" || file.skip === "ignored" || file.skip === "merged" || !rule.covers(file.path)) {
    return false;
  }
  const { when } = rule;
  if (!when || file.skip === "oversized") {
    return true;
  }
  const lines = rule.scope === "state" ? currentLines(file.lines) : file.lines.filter(isChanged);
  return lines.some((line) => when.find(line.text));
}

/** Whether a rule that looks at one file at a time looks at this one. For the model, a secret file is only a name. */
export function isSubject(file: SelectedFile, rule: Rule): boolean {
  const isGone = rule.scope === "state" && file.status === "deleted";
  return (!file.skip || file.skip === "secret") && !isGone && triggers(file, rule);
}
