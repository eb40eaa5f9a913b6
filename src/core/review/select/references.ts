import { posix } from "node:path";
import { t } from "@vscode/l10n";
import { readContents } from "../../git/content/read";
import type { Side } from "../../git/diff";
import type { Entry } from "../../git/entry";
import type { Project } from "../../git/repository";
import { globTest, hasWildcard, needsModel, type Checklist, type Rule } from "../../rules";
import { readAttributes } from "./attributes";
import { triggers, type SelectedFile } from "./selected-file";
import { isSecret } from "./skip";
import { SKIP_REASONS, type SkipReason } from "./skip-reasons";

/** Reads what the `@state(...)` rules in play name, from the same side as the change. Globs match only listed files. */
export async function readReferences(
  project: Project,
  side: Side,
  { rules, ignores }: Checklist,
  changed: SelectedFile[],
  allEntries: () => Promise<Entry[]>,
): Promise<{ references: Map<Rule, SelectedFile[]>; notices: string[] }> {
  const naming = rules.filter(
    (rule) => rule.references.length > 0 && needsModel(rule) && changed.some((file) => triggers(file, rule)),
  );
  const entries = naming.length > 0 ? await allEntries() : [];
  const matching = (globs: string[], rule: Rule) => {
    const matches = globTest(globs, rule.folder);
    return entries.filter((entry) => matches(entry.path));
  };

  // An ignored file is read only for a rule that spells out its name.
  const wantedBy = (rule: Rule) => {
    const spelledOut = (path: string) =>
      rule.references.some((glob) => !hasWildcard(glob) && path.endsWith(posix.basename(glob)));
    return matching(rule.references, rule).filter(({ path }) => !ignores(path) || spelledOut(path));
  };
  const wanted = new Map(naming.map((rule) => [rule, wantedBy(rule)]));
  const files = await read(project, side, [...new Set([...wanted.values()].flat())], changed);
  const unmatched = naming.flatMap((rule) =>
    rule.references
      .filter((glob) => !glob.startsWith("!") && matching([glob], rule).length === 0)
      .map(
        (glob) =>
          t`${rule.path}:${rule.line}: @state(${glob}) matches no file in the repository, so none was read for it.`,
      ),
  );
  const unread = [...files.values()].flatMap(({ path, skip }) =>
    skip ? t`${path} is named by @state(...) but was not read (${SKIP_REASONS[skip]()}).` : [],
  );

  return {
    references: new Map([...wanted].map(([rule, named]) => [rule, named.flatMap((entry) => files.get(entry) ?? [])])),
    notices: [...unmatched, ...unread],
  };
}

async function read(project: Project, side: Side, entries: Entry[], changed: SelectedFile[]) {
  const attributes = await readAttributes(project, { entries, side });
  // A file that is in the change too is the same object, so that a request shows it once.
  const known = new Map(changed.filter(({ skip }) => !skip || skip === "secret").map((file) => [file.path, file]));
  const barrier = (entry: Entry): SkipReason | undefined =>
    entry.kind !== "file" ? entry.kind : isSecret(entry, attributes.get(entry.path)) ? "secret" : undefined;
  const contents = await readContents(
    project,
    entries.filter((entry) => !known.has(entry.path) && !barrier(entry)),
    side,
  );

  return new Map(
    entries.map((entry): [Entry, SelectedFile] => {
      const content = contents.get(entry) ?? { lines: [], skip: barrier(entry) };
      return [entry, known.get(entry.path) ?? { ...entry, ...content }];
    }),
  );
}
