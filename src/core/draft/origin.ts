// A drafted rule ends in a comment that names its file and its passages: <!-- from CLAUDE.md 3fa9c1d -->
import type { ListEntry } from "../learn/edit-markdown";
import { readMarkdown } from "../learn/guideline-files";
import { ruleEntries } from "../learn/rules-file";
import type { Checklist } from "../rules";
import type { Passage } from "./sources/passages";

const COMMENT = /<!-- from (.+?)((?: [\da-f]{7})*) -->/;

/** A rule that is in a rules file. */
export interface ExistingRule extends ListEntry {
  /** The file that it was drafted from, and the ids of its passages there. */
  origin?: { path: string; ids: string[] };
}

export function originComment(passages: Passage[]): string {
  return `<!-- from ${passages[0]?.path ?? ""} ${[...new Set(passages.map(({ id }) => id))].join(" ")} -->`;
}

/** The text of a rules file, with `rule` citing `passages`. */
export function withOrigin(text: string, rule: ExistingRule, passages: Passage[]): string {
  const line = rule.source.split("\n").find((it) => COMMENT.test(it)) ?? "";
  return text.replace(line, () => line.replace(COMMENT, () => originComment(passages)));
}

export function readExistingRules(root: string, { files }: Checklist): ExistingRule[] {
  return files
    .flatMap(({ path }) => ruleEntries(readMarkdown(root, path)))
    .map((entry) => {
      const [, path, ids = ""] = COMMENT.exec(entry.source) ?? [];
      return { ...entry, origin: path === undefined ? undefined : { path, ids: ids.split(" ").filter(Boolean) } };
    });
}
