// An edit to the rules and the guide, to be accepted or refused.
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { isNoisy, type Occurrence } from "./complaints";
import type { MarkdownFile } from "./edit-markdown";
import type { Guideline } from "./evolve";
import { withGuideline } from "./guide";
import { ruleEntries, withRule } from "./rules-file";

/** A guideline, and the files that it goes into. */
export interface GuidelineEdit {
  guideline: Guideline;
  rulesPath?: string;
  guidePaths: string[];
}

export interface Proposal {
  title: string;
  /** What it comes from, and how it was tested. */
  notes: string[];
  edits: GuidelineEdit[];
}

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

/** Computed from the text that `read` gives now, so that proposals can be accepted in any order. */
export function changesOf({ edits }: Proposal, read: (path: string) => string): FileChange[] {
  const changes = new Map<string, FileChange>();
  const edit = (path: string, title: string, change: (file: MarkdownFile) => string) => {
    const before = changes.get(path)?.before ?? read(path);
    const text = changes.get(path)?.after ?? (before || `# ${title}\n`);
    changes.set(path, { path, before, after: change({ path, text }) });
  };

  for (const { guideline, rulesPath, guidePaths } of edits) {
    if (rulesPath !== undefined) {
      edit(rulesPath, t`Review rules`, (file) => withCheckedRule(file, guideline));
    }
    // A noisy rule is narrowed for the reviewer only. The agent did nothing wrong, so its guide gets no new item.
    const addsToGuide = rulesPath === undefined || !guideline.answers.every(isNoisy);
    for (const path of guidePaths.filter((it) => addsToGuide || guideline.replaces.some((old) => old.path === it))) {
      edit(path, t`Coding guidelines`, (file) => withGuideline(file, guideline));
    }
  }
  return [...changes.values()].filter(({ before, after }) => before !== after);
}

export function occurrencesOf({ edits }: Proposal): Occurrence[] {
  return edits.flatMap(({ guideline }) => guideline.answers.flatMap((complaint) => complaint.occurrences));
}

/** The file may have changed since the rule was tested. It could have the same rule by now, or end in an open fence. */
function withCheckedRule(file: MarkdownFile, guideline: Guideline): string {
  const { path } = file;
  const text = withRule(file, guideline);
  const kept = ruleEntries(file).length - guideline.replaces.filter((entry) => entry.path === path).length;
  if (ruleEntries({ path, text }).length !== kept + 1) {
    throw new KanzakiError("bad-input", t`${path} has this rule already, or a code block that is not closed.`);
  }
  return text;
}
