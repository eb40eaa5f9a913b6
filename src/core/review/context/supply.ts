// What a model is shown around each changed file without asking. It takes two searches and one read, for any change.
import * as z from "zod/mini";
import type { Match, Search } from "../../git/grep";
import { estimateTokens } from "../../models/task";
import { declarationPattern, type LineSpan } from "../../syntax/shape";
import { groupBy } from "../../system/group-by";
import { isTest } from "../../system/source-paths";
import { isChanged, type DiffLine } from "../../text/compare-lines";
import { maskedLines, type SelectedFile } from "../select/selected-file";
import { withinBudget, type Offer } from "./budget";
import { declaredBy, definitionsIn, likelyDefiners, mayComeFromElsewhere, ownDefinitions } from "./definitions";
import { excerptOf, excerptShape, merged, note, numbersFrom, type Excerpt } from "./excerpt";
import { changedNames, hyphenatedWordsIn, isDistinctive, oldValues, spellingsOf, usedNames, wordsIn } from "./names";
import { anyOf, wordPattern } from "./patterns";
import { regionShape, regionsOf } from "./regions";
import type { Snapshot, Text } from "./snapshot";
import { declarationsNamed, single, sourceFileOf, surroundingsOf, viewsOf, type SourceFile } from "./source-file";
import { likelyUsers, mayMean, viewsOfUse } from "./uses";

export const fileContextShape = z.object({
  /** The file's own lines to show, as it now stands. */
  surroundings: z.array(z.object({ start: z.number(), end: z.number() })),
  regions: z.array(regionShape),
  /** The most useful first. */
  excerpts: z.array(excerptShape),
});

export type FileContext = z.output<typeof fileContextShape>;

const SHORT_FILE_LINES = 120;
/** Parsing is the slow part, so a large change gets fewer definitions for each file. */
const MOST_DEFINERS = 300;
/** How much a use tells, beside the weights of `UsedName`. */
const USE_WEIGHTS = { removed: 5, signature: 3.5, body: 2.5 };

/** What each file gets, by the number of files in the change. It goes in steps, so one more file seldom moves it. */
const SCALES = [
  { upToFiles: 8, share: 1, names: 500, users: 25, matches: Infinity },
  { upToFiles: 32, share: 0.6, names: 200, users: 25, matches: 5000 },
  { upToFiles: Infinity, share: 0.25, names: 16, users: 4, matches: 200 },
];

type Scale = (typeof SCALES)[number];
type Target = Awaited<ReturnType<typeof targetOf>>;

export async function supplyContext(files: SelectedFile[], snapshot: Snapshot): Promise<Map<string, FileContext>> {
  const own = await snapshot.read(files.map(({ path }) => path));
  const scale = SCALES.find(({ upToFiles }) => files.length <= upToFiles) as Scale;
  const targets: Target[] = [];
  for (const file of files) {
    targets.push(await targetOf(file, own(file.path), scale));
  }

  const [withNames = [], withValues = []] = await Promise.all([
    snapshot
      .search(searchForNames(targets))
      .then((it) => it ?? snapshot.search(searchForNames(targets, isDistinctive))),
    snapshot.search(searchForValues(targets)),
  ]);
  const byWord = indexByWord(withNames, targets);
  const plans = targets.map((target) => planFor(target, withValues, byWord, scale));
  const definers = plans.flatMap((plan) => plan.definers).sort((a, b) => b.used.weight - a.used.weight);
  const parsed = new Set([...new Set(definers.flatMap(({ paths }) => paths))].slice(0, MOST_DEFINERS));
  const users = plans.flatMap((plan) => plan.users.flatMap(({ paths }) => paths));
  const textOf = await snapshot.read([...parsed, ...users]);

  const contexts = new Map<string, FileContext>();
  for (const plan of plans) {
    const { target } = plan;
    const surroundings = surroundingsFor(target);
    const offers = [
      ...(await definitionOffers(plan, (path) => (parsed.has(path) ? textOf(path) : "missing"))),
      ...useOffers(plan, textOf),
    ];
    const shown = new Set(surroundings.flatMap(({ start, end }) => numbersFrom(start, end)));
    const isShown = (path: string, line: number) => path === target.source.path && shown.has(line);
    const { excerpts, leftOut } = withinBudget(offers, budgetFor(target, scale), isShown);
    const missing = [...new Set([...plan.ambiguous, ...leftOut])].slice(0, 8);
    const notes =
      missing.length > 0 ? [note(`Left out for ${JSON.stringify(target.source.path)}: ${missing.join(", ")}`)] : [];
    contexts.set(target.source.path, {
      surroundings,
      regions: regionsOf(target.source, target.changed, offers),
      excerpts: [...excerpts, ...notes],
    });
  }
  return contexts;
}

async function targetOf(file: SelectedFile, text: Text, scale: Scale) {
  const source = await sourceFileOf(Array.isArray(text) ? text : [], file.path);
  const changed = maskedLines(file).filter(isChanged);
  return {
    source,
    changed,
    used: file.status === "deleted" ? [] : usedNames(source, changed).slice(0, scale.names),
    changedNames: file.status === "added" ? [] : changedNames(source, changed).slice(0, scale.names / 4),
    oldValues: oldValues(changed),
  };
}

/** It grows with the file's own change, in steps, so that a fix seldom moves it. */
function budgetFor({ changed, source }: Target, scale: Scale): number {
  const size = estimateTokens(changed.map(({ text }) => text).join("\n"));
  const share = scale.share * (isTest(source.path) ? 0.4 : 1);
  return share * Math.min(2000 + 1000 * Math.floor(size / 500), 8000);
}

function searchForNames(targets: Target[], isWanted: (name: string) => boolean = () => true): Search {
  const foreign = targets.flatMap(({ source, used }) => used.filter((it) => mayComeFromElsewhere(source, it)));
  const changed = targets
    .flatMap((it) => it.changedNames)
    .flatMap(({ name, change }) => (change === "removed" ? spellingsOf(name) : name));
  const [defined, used] = [anyOf(foreign.map(({ name }) => name).filter(isWanted)), anyOf(changed.filter(isWanted))];
  return {
    patterns: [...defined.map(declarationPattern), ...used.map(wordPattern)],
    filter: [...defined, ...used].join("|"),
  };
}

/** A number that thousands of lines have beside the same word tells nothing, so this search gives up early. */
function searchForValues(targets: Target[]): Search {
  const values = targets.flatMap((it) => it.oldValues).slice(0, 20);
  const filter = values.flatMap(({ numbers }) => numbers).join("|");
  return { patterns: [...new Set(values.map(valuePattern))], filter, maxBytes: 500_000 };
}

function valuePattern({ numbers, words }: Target["oldValues"][number]): string {
  const word = `(${words.flatMap((it) => [it.slice(1), it.toUpperCase()]).join("|")})`;
  const number = `(${numbers.join("|")})`;
  return `${word}.*[^0-9.]${number}([^0-9]|$)|(^|[^0-9.])${number}[^0-9].*${word}`;
}

function indexByWord(matches: Match[], targets: Target[]): Map<string, Match[]> {
  const wanted = targets.flatMap((it) => [
    ...it.used.map(({ name }) => name),
    ...it.changedNames.flatMap(({ name }) => spellingsOf(name)),
  ]);
  const byWord = new Map(wanted.map((name): [string, Match[]] => [name, []]));
  for (const match of matches) {
    const words = new Set([...wordsIn(match.text), ...hyphenatedWordsIn(match.text)]);
    words.forEach((word) => byWord.get(word)?.push(match));
  }
  return byWord;
}

/** Which files to read for one changed file. */
function planFor(target: Target, withValues: Match[], byWord: Map<string, Match[]>, scale: Scale) {
  const { source } = target;
  const mostFiles = scale.users;
  // Every file that has a very common name would rank all of its matches again.
  const matchesOf = (name: string) => {
    const matches = byWord.get(name) ?? [];
    return matches.length > scale.matches ? [] : matches;
  };
  const foreign = target.used.filter((used) => mayComeFromElsewhere(source, used));
  const searched = likelyDefiners(source, foreign, matchesOf);

  const byName = target.changedNames.map((changed) => {
    const found =
      changed.change === "removed"
        ? [...new Set(spellingsOf(changed.name).flatMap((it) => byWord.get(it)?.slice(0, scale.matches) ?? []))]
        : matchesOf(changed.name);
    return { ...changed, reason: "use" as const, found, paths: likelyUsers(source, changed, found, mostFiles) };
  });
  const byValue = target.oldValues.slice(0, 20).map((value) => {
    const pattern = new RegExp(valuePattern(value));
    const found = withValues.filter(({ text }) => pattern.test(text));
    const changed = { name: value.name, change: "signature" as const };
    return {
      ...changed,
      reason: "old value" as const,
      found,
      paths: likelyUsers(source, changed, found, mostFiles).slice(0, 8),
    };
  });
  return {
    target,
    definers: searched.flatMap(({ used, paths }) => (paths === "many" ? [] : { used, paths })),
    ambiguous: searched.flatMap(({ used, paths }) =>
      paths === "many" && isDistinctive(used.name) ? `${used.name} (many definitions)` : [],
    ),
    users: [...byName, ...byValue],
  };
}

type Plan = ReturnType<typeof planFor>;

async function definitionOffers({ target, definers }: Plan, textOf: (path: string) => Text): Promise<Offer[]> {
  const offer =
    (file: SourceFile, subject: string, weight: number) => (declaration: SourceFile["declarations"][number]) => ({
      ...offerOf({ path: file.path, subject, reason: "definition" }, file.lines, viewsOf(file, declaration), weight),
      isFunction: declaration.kind === "function",
    });

  const offers = target.used.flatMap((used) =>
    ownDefinitions(target.source, used).map(offer(target.source, used.name, used.weight + 0.2)),
  );
  for (const { used, paths } of definers) {
    for (const path of paths) {
      const text = textOf(path);
      const file = Array.isArray(text) ? await sourceFileOf(text, path) : undefined;
      offers.push(
        ...(file
          ? definitionsIn(file, used.name).map(offer(file, used.name, used.weight / (1 + paths.indexOf(path))))
          : []),
      );
    }
  }
  return offers;
}

function useOffers({ target: { source }, users }: Plan, textOf: (path: string) => Text): Offer[] {
  return users.flatMap(({ name, change, reason, found, paths }) => {
    const byPath = groupBy(found, ({ path }) => path);
    const isType = declarationsNamed(source, name)[0]?.kind === "type";
    const isCommon =
      !isDistinctive(name) || (change !== "removed" && found.filter((match) => declaredBy(match) === name).length > 3);
    const files = paths.flatMap((path) => {
      const lines = textOf(path);
      return Array.isArray(lines) && (reason !== "use" || !isCommon || mayMean(source, name, path, lines))
        ? { path, lines }
        : [];
    });
    // Of a name that many declare, such as an interface's method, most uses mean another.
    const mostFiles = isCommon && change === "body" ? 4 : Infinity;
    // The first use in each file says more than the tenth in one.
    return files.slice(0, mostFiles).flatMap(({ path, lines }, fileIndex) =>
      (byPath.get(path) ?? [])
        .filter((it) => change !== "body" || declaredBy(it) !== name || /[:=]/.test(it.text.split("(")[0] ?? ""))
        .slice(0, 30)
        .map(({ line }, index) => {
          const weight = USE_WEIGHTS[change] / (1 + fileIndex / 8 + index / 4) / (isTest(path) ? 3 : 1);
          const [brief, full] = viewsOfUse(lines, line);
          // A few callers show how a function is used, if only its body changed.
          const isTelling = change !== "body" || (fileIndex < 3 && index < 3 && !isType);
          return offerOf({ path, subject: name, reason }, lines, [brief, isTelling ? full : brief], weight);
        }),
    );
  });
}

function offerOf(
  about: Omit<Excerpt, "lines">,
  lines: string[],
  [brief, full]: [LineSpan[], LineSpan[]],
  weight: number,
): Offer {
  return { brief: excerptOf(about, lines, brief), full: () => excerptOf(about, lines, full), weight };
}

/** A short file whole. In a long one, what encloses each changed line, and the imports that those lines use. */
function surroundingsFor({ source, changed }: Target): LineSpan[] {
  const { lines, imports } = source;
  if (lines.length <= SHORT_FILE_LINES) {
    // Lines that were removed from the end stand after the last.
    return [{ start: 1, end: lines.length + 1 }];
  }
  const isEdge = ({ number }: DiffLine, index: number) =>
    changed[index - 1]?.number !== number - 1 || changed[index + 1]?.number !== number + 1;
  const numbers = new Set(changed.filter(isEdge).map(({ number }) => Math.min(number, lines.length)));
  const spans = [...numbers].flatMap((line) => [{ start: line - 10, end: line + 10 }, ...surroundingsOf(source, line)]);
  const words = new Set(changed.flatMap(({ text }) => wordsIn(text)));
  const isUsed = (line: number) =>
    wordsIn(lines[line - 1] ?? "").some(
      (word) => words.has(word) && !/^(import|from|const|type|use|as|require)$/.test(word),
    );
  const usedImports = imports.flatMap(({ start, end }) => {
    const used = numbersFrom(start, end).filter(isUsed);
    return used.length > 0 ? [start, ...used, end].map(single) : [];
  });
  const all = [
    ...spans,
    ...usedImports,
    ...changed.filter(({ kind }) => kind === "added").map(({ number }) => single(number)),
  ];
  return merged(all);
}
