import { t } from "@vscode/l10n";
import type { DraftItem } from "./accept";
import type { LeftOutGroup } from "./left-out";

const MAX_NAMED_FILES = 4;

export function describeFiles(paths: string[]): string {
  const named = paths.slice(0, MAX_NAMED_FILES).join(", ");
  return paths.length > MAX_NAMED_FILES ? t`${named} and ${paths.length - MAX_NAMED_FILES} more` : named;
}

/** `facts` says how strict it is and where it applies. `notes` are for the user to weigh before taking it. */
export function describeItem({ add, remove }: DraftItem): {
  title: string;
  source: string;
  facts: string;
  notes: string[];
} {
  if (!add) {
    const source = remove.origin?.path ?? "";
    const notes = [t`The text of ${source} that it came from is gone. Its notes and examples are removed with it.`];
    return { title: t`Remove: ${remove.text}`, source, facts: `${remove.path}:${remove.start + 1}`, notes };
  }
  const { rule, passages, notes, written } = add;
  const [{ path, line }] = passages;
  const isTested = written.example !== null && (rule.forbid !== undefined || rule.reach === "file");
  return {
    title: rule.text,
    source: path,
    facts: [
      rule.severity === "error" ? t`blocks` : t`warns`,
      rule.globs.join(", ") || t`every file`,
      t`from ${`${path}:${line}`}`,
    ].join(" · "),
    notes: [
      ...(remove ? [t`It replaces "${remove.text}", with its notes and examples.`] : []),
      ...notes,
      ...(isTested ? [] : [t`It has no example, so it was not tested.`]),
    ],
  };
}

export function leftOutLines(groups: LeftOutGroup[]): string[] {
  return groups.flatMap(({ reason, items }) => [
    reason,
    ...items.map(({ path, line, about }) => `    ${line === undefined ? about : `${path}:${line}  ${about}`}`),
    "",
  ]);
}
