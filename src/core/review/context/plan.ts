// Decides which other files to read for each changed file, from two searches of the repository.
import type { Match, Search } from "../../git/grep";
import { declarationPattern } from "../../syntax/shape";
import { isChanged } from "../../text/compare-lines";
import { maskedLines, type SelectedFile } from "../select/selected-file";
import { likelyDefiners, mayComeFromElsewhere } from "./definitions";
import { changedNames, hyphenatedWordsIn, isDistinctive, oldValues, spellingsOf, usedNames, wordsIn } from "./names";
import { anyOf, wordPattern } from "./patterns";
import type { Snapshot, Text } from "./snapshot";
import { sourceFileOf } from "./source-file";
import { likelyUsers } from "./uses";

/** What each file gets, by the number of files in the change. It goes in steps, so one more file seldom moves it. */
const SCALES = [
  { upToFiles: 8, share: 1, names: 500, users: 25, matches: Infinity },
  { upToFiles: 32, share: 0.6, names: 200, users: 25, matches: 5000 },
  { upToFiles: Infinity, share: 0.25, names: 16, users: 4, matches: 200 },
];

type Scale = (typeof SCALES)[number];
type Target = Awaited<ReturnType<typeof targetOf>>;

export type Plan = ReturnType<typeof planFor>;

export async function planContext(files: SelectedFile[], snapshot: Snapshot): Promise<Plan[]> {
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
  return targets.map((target) => planFor(target, withValues, byWord, scale));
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
    share: scale.share,
    definers: searched.flatMap(({ used, paths }) => (paths === "many" ? [] : { used, paths })),
    ambiguous: searched.flatMap(({ used, paths }) =>
      paths === "many" && isDistinctive(used.name) ? `${used.name} (many definitions)` : [],
    ),
    users: [...byName, ...byValue],
  };
}
