// Finds where a name that a file uses is defined.
import { posix } from "node:path";
import type { Match } from "../../git/grep";
import { declaredName, type Declaration } from "../../syntax/shape";
import { groupBy } from "../../system/group-by";
import { memoize, memoizeByText } from "../../system/memoize";
import { isTest } from "../../system/source-paths";
import { isDistinctive, partsOf, type UsedName } from "./names";
import { importsOf, isSameLanguage, nearness, NEARNESS, needsImports, sharedDepth } from "./nearness";
import { declarationsAround, declarationsNamed, isWithin, type SourceFile } from "./source-file";

/** With more definitions than this, and none closer than the others, a name is left out. */
const MOST_DEFINITIONS = 3;

/** Members that the languages and their libraries have. A repository's own of the same name is seldom the one meant. */
const STANDARD_MEMBERS = new Set(
  `abs add append apply bind call clone close count current done equal expect extend filter find foreach get has index
  insert items join keys len length lock log map message name next parse path pop push read remove run set size slice
  sort split target unlock value values wait write`.split(/\s+/),
);

/** The declarations in its own file that a name can mean: a local one around its line, or else any other. */
export function ownDefinitions(file: SourceFile, { name, line, owner }: UsedName): Declaration[] {
  const named = declarationsNamed(file, name);
  const isInScope = (local: Declaration) => {
    const scope = declarationsAround(file, local.line).findLast((it) => it.kind === "function" && it.line < local.line);
    return local.line <= line && (!scope || isWithin(scope, line));
  };
  const local = owner === undefined ? named.findLast((it) => it.isLocal && isInScope(it)) : undefined;
  return local ? [local] : named.filter(({ isLocal }) => !isLocal).slice(0, MOST_DEFINITIONS);
}

/** Whether the name could be defined in another file. */
export function mayComeFromElsewhere(file: SourceFile, used: UsedName): boolean {
  const { name, owner } = used;
  if (importsOf(file).some(({ names }) => names.has(owner ?? name))) {
    return true;
  }
  const isOwn = ownDefinitions(file, used).length > 0;
  if (owner !== undefined) {
    return !(isOwn && (owner === "this" || owner === "self"));
  }
  // Without an import, a plain name in such a language is a parameter, a key, or the language's own.
  return !isOwn && (isDistinctive(name) || (!needsImports(file.path) && used.weight > 1));
}

/** For each name, the files that most likely define it, out of the lines that seem to. "many" when none stands out. */
export function likelyDefiners(file: SourceFile, names: UsedName[], matchesOf: (name: string) => Match[]) {
  const isEligible = memoizeByText(
    (path) => path !== file.path && isSameLanguage(path, file.path) && (isTest(file.path) || !isTest(path)),
  );
  const candidates = names.map((used) => {
    const matches = matchesOf(used.name).filter(({ path }) => isEligible(path));
    // A call that opens a line matches too, so the lines that surely declare come first.
    const sure = matches.filter((match) => declaredBy(match) === used.name);
    return { used, paths: [...new Set((sure.length > 0 ? sure : matches).map(({ path }) => path))] };
  });
  const declaredIn = groupBy(
    candidates.flatMap(({ used, paths }) => (used.owner === undefined ? [] : paths)),
    (path) => path,
  );
  return candidates.map(({ used, paths }) => ({
    used,
    paths: choose(file, used, paths, (path) => declaredIn.get(path)?.length ?? 0),
  }));
}

export const declaredBy = memoize(({ text }: Match) => declaredName(text));

/** `membersIn` says how many of the members that the change uses a file seems to declare. */
function choose(
  file: SourceFile,
  { name, owner, weight }: UsedName,
  paths: string[],
  membersIn: (path: string) => number,
) {
  const importedAs = importsOf(file).some(({ names }) => names.has(owner ?? name)) ? (owner ?? name) : undefined;
  const isOfUnknownType = owner !== undefined && importedAs === undefined;
  // Without types, `order.total` is best guessed to be in a file called order, or in one with the other members.
  const ownerWord = partsOf(owner ?? "").at(-1) ?? "";
  const isNamedByOwner = (path: string) =>
    ownerWord.length > 2 && posix.basename(path).toLowerCase().includes(ownerWord);
  const remoteness = (path: string) =>
    nearness(file, path, importedAs) -
    sharedDepth(path, file.path) / 100 -
    (isOfUnknownType ? 3 * Number(isNamedByOwner(path)) + Math.min(2, (membersIn(path) - 1) / 2) : 0);

  const ranked = paths.map((path) => ({ path, distance: remoteness(path) })).sort((a, b) => a.distance - b.distance);
  const closest = ranked[0]?.distance ?? 0;
  if (isOfUnknownType && STANDARD_MEMBERS.has(name.toLowerCase())) {
    const isLikely = (path: string) =>
      isNamedByOwner(path) || (nearness(file, path) <= NEARNESS.imported && membersIn(path) > 1);
    return ranked
      .map(({ path }) => path)
      .filter(isLikely)
      .slice(0, 1);
  }
  // A common word that is defined far away is more often the language's or a library's.
  if (closest > NEARNESS.besideImported && !isDistinctive(name) && !/^[A-Z]/.test(name)) {
    return [];
  }
  // Where names are imported, a plain word is a parameter or a key. Only a close file has the one meant.
  const isLoose = importedAs === undefined && needsImports(file.path) && importsOf(file).length > 0;
  if (isLoose && closest > NEARNESS.inImportedFolder && (owner === undefined ? weight <= 1 : !isDistinctive(name))) {
    return [];
  }
  const likely = ranked.filter(({ distance }) => distance <= closest + (isOfUnknownType ? 2 : 0.5));
  const isTie = likely[MOST_DEFINITIONS]?.distance === closest;
  const isGuess = isOfUnknownType && !isDistinctive(name) && closest > NEARNESS.inImportedFolder;
  return isTie ? ("many" as const) : likely.slice(0, isGuess ? 1 : MOST_DEFINITIONS).map(({ path }) => path);
}

export function definitionsIn(file: SourceFile, name: string): Declaration[] {
  return declarationsNamed(file, name)
    .filter(({ isLocal }) => !isLocal)
    .slice(0, MOST_DEFINITIONS);
}
