// Writes the parts of a draft that the user took.
import { t } from "@vscode/l10n";
import { editList, findAgain, withoutEntry, type MarkdownFile } from "../learn/edit-markdown";
import { readMarkdown } from "../learn/guideline-files";
import { writeChanges, type OfferHost } from "../learn/offer";
import type { FileChange } from "../learn/proposal";
import { ruleEntries } from "../learn/rules-file";
import { parseRules } from "../rules";
import { KanzakiError } from "../system/error";
import { groupBy } from "../system/group-by";
import type { Draft } from "./draft";
import type { DraftedRule } from "./drafted-rule";
import { withOrigin, type ExistingRule } from "./origin";
import { writeRecord } from "./sources/record";

/** One thing that the user takes or leaves. */
export type DraftItem = { add: DraftedRule; remove?: ExistingRule } | { add?: undefined; remove: ExistingRule };

type Host = Pick<OfferHost, "onWritten" | "unsavedFile">;

export function itemsOf({ rules, obsolete }: Draft): DraftItem[] {
  return [...rules.map((add) => ({ add, remove: add.replaces })), ...obsolete.map((remove) => ({ remove }))];
}

/** Computed from the files as they are now. Only the lines of these rules change. */
export function draftChanges(root: string, draft: Draft, taken: DraftItem[], host?: Partial<Host>): FileChange[] {
  const { rulesPath } = draft;
  const changes = new Map<string, FileChange>();
  const edit = (path: string, change: (file: MarkdownFile) => string) => {
    const before = changes.get(path)?.before ?? host?.unsavedFile?.(path)?.text ?? readMarkdown(root, path).text;
    const text = changes.get(path)?.after ?? (before || `# ${t`Review rules`}\n`);
    changes.set(path, { path, before, after: change({ path, text }) });
  };
  const staysInPlace = ({ add, remove }: DraftItem) =>
    remove?.path === rulesPath && String(remove.globs) === String(add?.rule.globs);

  for (const { rule, passages } of draft.kept) {
    edit(rule.path, (file) => withOrigin(file.text, rule, passages));
  }
  for (const item of taken) {
    const { add, remove } = item;
    if (remove) {
      const how = add && staysInPlace(item) ? { lines: add.lines, inPlaceOf: remove, removed: [] } : undefined;
      edit(remove.path, (file) =>
        how
          ? editList(file, ruleEntries, { ...how, heading: "" })
          : withoutEntry(file, findAgain(remove, ruleEntries(file))),
      );
    }
  }
  const added = taken.flatMap((item) => (staysInPlace(item) ? [] : (item.add ?? [])));
  for (const [heading, rules] of groupBy(added, (rule) => rule.heading)) {
    const lines = rules.flatMap((rule) => ["", ...rule.lines]).slice(1);
    edit(rulesPath, (file) => editList(file, ruleEntries, { lines, heading, removed: [] }));
  }

  const [problem] = parseRules(changes.get(rulesPath)?.after ?? "").problems;
  if (problem) {
    throw new KanzakiError(
      "bad-input",
      t`Nothing was written, since ${rulesPath} would have an error: ${problem.message}`,
    );
  }
  return [...changes.values()].filter(({ before, after }) => before !== after);
}

/** What was left is not proposed again, until its passage changes or a new draft is asked for. */
export async function acceptDraft(root: string, draft: Draft, taken: DraftItem[], host: Host): Promise<void> {
  await writeChanges(root, draftChanges(root, draft, taken, host), host);
  if (taken.length > 0 || draft.hasRecord) {
    writeRecord(root, draft.record);
  }
}
