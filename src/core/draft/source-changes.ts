// What has changed in the convention files since rules were drafted from them. No model is asked.
import { t } from "@vscode/l10n";
import { listOutsideSparseCheckout } from "../git/list";
import type { Project } from "../git/repository";
import { lineText, type Checklist } from "../rules";
import { groupBy } from "../system/group-by";
import { readExistingRules, type ExistingRule } from "./origin";
import type { Passage } from "./sources/passages";
import { readRecord, type SourceRecord } from "./sources/record";
import { SourceReader, type Source } from "./sources/source-reader";

export interface SourceChanges {
  sources: Source[];
  /** The passages that are new or edited. */
  added: Passage[];
  /** The rules whose passages were edited or deleted. */
  outdated: ExistingRule[];
}

export interface SourceWarning {
  path: string;
  line: number;
  column: number;
  code: "source-changed";
  message: string;
}

export async function findSourceChanges(
  project: Project,
  reader: SourceReader,
  record: SourceRecord,
  existing: ExistingRule[],
): Promise<SourceChanges> {
  const leftOut = project.repository ? await listOutsideSparseCheckout(project.repository) : [];
  const found = reader.find().filter(({ path }) => reader.isListed(path) && !record.passedOver.includes(path));
  const sources = await reader.read([...found, ...record.sources.filter(({ path }) => reader.isListed(path))]);
  const passages = sources.flatMap((source) => source.passages);

  // A file that cannot be read now may still have its passages.
  const unknown = new Set([...reader.unread.keys(), ...leftOut.map(({ path }) => path)]);
  const idsOf = (some: SourceRecord["sources"]) => some.flatMap((source) => source.passages.split(" "));
  const before = new Set(idsOf(record.sources));
  const now = new Set([
    ...passages.map(({ id }) => id),
    ...idsOf(record.sources.filter(({ path }) => unknown.has(path))),
  ]);
  // `learn` writes each of its rules into the guide too.
  const ruleTexts = new Set(existing.map(({ text }) => text));

  return {
    sources: sources.filter(({ path }) => !unknown.has(path)),
    added: passages.filter(({ id, text }) => !before.has(id) && !ruleTexts.has(lineText(text.split("\n")[0] ?? ""))),
    outdated: existing.filter(({ origin }) => origin?.ids.some((id) => before.has(id) && !now.has(id))),
  };
}

/** For `rules check`. */
export async function sourceWarnings(
  project: Project,
  checklist: Checklist & { paths: string[] },
): Promise<SourceWarning[]> {
  const record = await readRecord(project.root);
  if (!record) {
    return [];
  }
  const existing = readExistingRules(project.root, checklist);
  const { added, outdated } = await findSourceChanges(project, new SourceReader(project, checklist), record, existing);
  const warning = (path: string, line: number, message: string): SourceWarning => {
    return { path, line, column: 1, code: "source-changed", message };
  };
  return [
    ...outdated.map(({ path, start, origin }) =>
      warning(path, start + 1, t`The text of ${origin?.path ?? ""} that this rule came from has changed.`),
    ),
    ...[...groupBy(added, ({ path }) => path)].map(([path, [first]]) =>
      warning(path, first?.line ?? 1, t`This text is newer than the drafted rules.`),
    ),
  ];
}
