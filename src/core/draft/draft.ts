// Drafts rules from the files in which a team has written its conventions. It changes no file.
import { resolve } from "node:path";
import { t } from "@vscode/l10n";
import { requireRepository } from "../git/repository";
import { noModel, refreshed } from "../models/model";
import { TaskRunner } from "../models/task-runner";
import { loadAllRules, openCache } from "../review";
import type { ExampleOptions } from "../rule-tests/test-examples";
import { RULES_PATH } from "../rules";
import { KanzakiError } from "../system/error";
import { pathFrom } from "../system/files";
import { askForRules, type RulesReply } from "./ask-for-rules";
import { hasFailed, toDraftedRule, type DraftedRule, type FailedRule } from "./drafted-rule";
import { accountFor, groupLeftOut, type LeftOut, type LeftOutGroup } from "./left-out";
import { readExistingRules, type ExistingRule } from "./origin";
import { findRepeats } from "./repeats";
import { findSourceChanges, type SourceChanges } from "./source-changes";
import type { Passage } from "./sources/passages";
import { readRecord, type SourceRecord } from "./sources/record";
import { SourceReader, type Source } from "./sources/source-reader";
import { testDrafts } from "./test-drafts";

/** Plain data, so that it can pass between threads. */
export interface Draft {
  rulesPath: string;
  /** The files that it was drafted from. */
  sources: string[];
  rules: DraftedRule[];
  /** Rules that their source no longer asks for. */
  obsolete: ExistingRule[];
  /** Rules that still hold, though their passages were edited. */
  kept: RulesReply["kept"];
  leftOut: LeftOutGroup[];
  /** To be written once the user has chosen. */
  record: SourceRecord;
  /** Whether rules were drafted before. */
  hasRecord: boolean;
}

type Context = Awaited<ReturnType<typeof openContext>>;

/** Some hundreds of rules. More would be too many to choose from, and to review by. */
const MAX_DRAFT_BYTES = 500_000;
/** A guide names an index, which names the topics. */
const MAX_NAMING_HOPS = 2;
const REQUEST_LIMIT = 400;

/** From `paths`, which start at the root, or else from every convention file. */
export async function draft(options: ExampleOptions, paths: string[] = []): Promise<Draft> {
  const context = await openContext(options);
  const { reader, existing } = context;
  const sources = await reader.read(paths.length > 0 ? paths.flatMap((path) => reader.findAt(path)) : reader.find());
  const passages = sources.flatMap((source) => source.passages);
  if (passages.length === 0) {
    const none = t`There is nothing to draft from. Write the conventions in AGENTS.md, or name a document that has them.`;
    throw new KanzakiError("bad-input", [none, ...reader.unread.values()].join(" "));
  }
  // Rules whose passages changed are settled too, or they would stand beside their new versions for good.
  const record = context.record;
  const changes = record && (await findSourceChanges(options.project, context.newReader(), record, existing));
  const isRedrafted = ({ origin }: ExistingRule) =>
    paths.length === 0 || sources.some(({ path }) => path === origin?.path);
  return draftFrom(
    { sources, added: passages, outdated: changes?.outdated.filter(isRedrafted) ?? [] },
    context,
    options,
  );
}

/** From what has changed in the convention files since the last draft. Nothing if none has. */
export async function draftUpdate(options: ExampleOptions): Promise<Draft | undefined> {
  if (!(await readRecord(options.project.root))) {
    return undefined;
  }
  const context = await openContext(options);
  const { reader, record, existing } = context;
  const changes = record && (await findSourceChanges(options.project, reader, record, existing));
  return changes && changes.added.length + changes.outdated.length > 0
    ? draftFrom(changes, context, options)
    : undefined;
}

async function openContext({ project, customRules }: ExampleOptions) {
  const { root } = requireRepository(project);
  const checklist = await loadAllRules(project, customRules, true);
  const newReader = () => new SourceReader(project, checklist);
  return {
    checklist,
    newReader,
    reader: newReader(),
    record: await readRecord(root),
    existing: readExistingRules(root, checklist),
    rulesPath: customRules ? pathFrom(root, resolve(root, customRules.path)) : RULES_PATH,
  };
}

async function draftFrom(changes: SourceChanges, context: Context, options: ExampleOptions): Promise<Draft> {
  const { checklist, reader, rulesPath } = context;
  const model = await refreshed(options.model ?? noModel(), options.signal);
  const cache = await openCache(options.project, {});
  const runner = new TaskRunner(model, { ...options, requestLimit: REQUEST_LIMIT }, cache, options.cache);
  try {
    const { sources, due, replies } = await askInRounds(changes, context, runner);
    const written = replies.flatMap(({ candidates }) => candidates).map((it) => toDraftedRule(it, checklist.paths));
    const isInParts = replies.filter(({ candidates }) => candidates.length > 0).length > 1;
    const repeats = await findRepeats(written.filter(isDrafted), checklist.paths, runner, isInParts);
    const present = written.filter(isDrafted).filter((rule) => isPresent(rule, context.existing));
    const needless = new Set([...present, ...repeats.keys()]);
    const distinct = written.filter((rule) => hasFailed(rule) || !needless.has(rule));
    const tested = await testDrafts(distinct, checklist, runner, options);

    const rules = withOneReplacementEach(tested.filter(isDrafted));
    const replaced = new Set(tested.map(({ replaces }) => replaces));
    const kept = replies.flatMap((reply) => reply.kept).filter(({ rule }) => !replaced.has(rule));
    const used = new Set([...rules, ...kept].flatMap(({ passages }) => passages));
    const leftOut: LeftOut[] = [
      ...tested.filter(hasFailed).map(asLeftOut),
      ...[...needless].map(({ passages, rule }): LeftOut => ({ passages, about: rule.text, reason: "covered" })),
      ...replies.flatMap((reply) => reply.leftOut),
    ];
    return {
      rulesPath,
      sources: [
        ...new Set([...due.map(({ path }) => path), ...changes.outdated.flatMap(({ origin }) => origin?.path ?? [])]),
      ],
      rules,
      obsolete: changes.outdated.filter((rule) => !replaced.has(rule) && !kept.some((it) => it.rule === rule)),
      kept,
      leftOut: groupLeftOut(accountFor(due, used, leftOut), reader.unread),
      record: recordAfter(sources, context),
      hasRecord: context.record !== undefined,
    };
  } finally {
    // What is accepted later is then what was shown now, and a run that failed goes on from where it was.
    cache.save();
  }
}

/** Each round drafts from the documents that the one before named. */
async function askInRounds(changes: SourceChanges, { checklist, reader, existing }: Context, runner: TaskRunner) {
  const all = { sources: [] as Source[], due: [] as Passage[], replies: [] as RulesReply[] };
  const current = existing.filter((rule) => !changes.outdated.includes(rule));
  const cited = new Set(current.flatMap(({ origin }) => origin?.ids ?? []));
  const seen = new Set<string>();
  let { sources, added, outdated } = changes;

  for (let hop = 0; sources.length > 0; hop++) {
    const passages = sources.flatMap((source) => source.passages);
    // A rule with several passages may have lost only one.
    const isWanted = new Set([
      ...added.map(({ id }) => id).filter((id) => !cited.has(id)),
      ...outdated.flatMap(({ origin }) => origin?.ids ?? []),
    ]);
    const due = passages.filter(({ id }) => isWanted.has(id) && !seen.has(id) && seen.add(id));
    all.sources.push(...sources);
    all.due = all.due.concat(due);
    refuseIfTooLarge(all.due);

    const namedIn = (passage: Passage) => (hop < MAX_NAMING_HOPS ? reader.namedIn(passage) : []);
    const request = { passages, due: new Set(due), existing, outdated, paths: checklist.paths, namedIn };
    const replies = await askForRules(request, runner);
    all.replies.push(...replies);

    sources = await reader.read(replies.flatMap(({ toRead }) => toRead));
    [added, outdated] = [sources.flatMap((source) => source.passages), []];
  }
  return all;
}

function refuseIfTooLarge(passages: Passage[]): void {
  if (passages.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) > MAX_DRAFT_BYTES) {
    throw new KanzakiError(
      "too-large",
      t`The conventions are longer than ${MAX_DRAFT_BYTES / 1000} kB. Draft from a few files at a time.`,
    );
  }
}

function isDrafted(rule: DraftedRule | FailedRule): rule is DraftedRule {
  return !hasFailed(rule);
}

function isPresent({ rule, replaces }: DraftedRule, existing: ExistingRule[]): boolean {
  return existing.some((it) => it !== replaces && it.text === rule.text && String(it.globs) === String(rule.globs));
}

/** Where one rule became two, the second is simply new. */
function withOneReplacementEach(rules: DraftedRule[]): DraftedRule[] {
  return rules.map((rule) =>
    rules.find(({ replaces }) => replaces === rule.replaces) === rule ? rule : { ...rule, replaces: undefined },
  );
}

function asLeftOut({ passages, written, problems }: FailedRule): LeftOut {
  return { passages, about: `${written.text} (${problems.join(" ")})`, reason: "failed" };
}

/** A file that git ignores is not recorded, since the rest of the team does not have it. */
function recordAfter(read: Source[], { reader, record }: Context): SourceRecord {
  const fresh = read
    .filter(({ path }) => reader.isListed(path) && !reader.unread.has(path))
    .map(({ path, scope, passages }) => ({ path, scope, passages: passages.map(({ id }) => id).join(" ") }));
  const others = record?.sources.filter(({ path }) => !fresh.some((it) => it.path === path)) ?? [];
  const sources = [...others, ...fresh].filter(({ passages }) => passages !== "");
  return {
    sources: sources.sort((a, b) => (a.path < b.path ? -1 : 1)),
    passedOver: reader
      .find()
      .map(({ path }) => path)
      .filter((path) => !reader.wasAskedFor(path) && !sources.some((it) => it.path === path)),
  };
}
