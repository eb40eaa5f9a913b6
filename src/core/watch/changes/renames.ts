import { posix } from "node:path";
import { bytesOf } from "../../storage/disk";
import { groupBy } from "../../system/group-by";
import { memoize, memoizeBy } from "../../system/memoize";
import { splitLines } from "../../text/lines";
import { describeFile, type ChangedFile } from "./file";
import { loadedBytes, mapWithPauses } from "./load";

/** The share of two texts that must be the same. It is git's default. */
const HALF = 0.5;
/** A round skips a group of files that would take more comparisons than this. */
const MAX_PAIRS = 2500;

/** Each round compares the files that are left and have the same key. So a large folder that moved costs little. */
const ROUNDS = [
  { keyOf: (file: ChangedFile) => `${loadedBytes(file.sides)} ${posix.basename(file.path)}`, least: 1 },
  { keyOf: (file: ChangedFile) => `${loadedBytes(file.sides)}`, least: 1 },
  { keyOf: (file: ChangedFile) => posix.basename(file.path), least: 0.75 },
  { keyOf: () => "", least: HALF },
];

/**
 * Puts one renamed file in the place of each deleted file and the new one that is like it. Git cannot do this for us:
 * it pairs no untracked file, and a refresh asks it only about the paths that were written.
 */
export async function withRenames(files: ChangedFile[]): Promise<ChangedFile[]> {
  const unpaired = new Set(files.filter(canBePaired));
  const replacements = new Map<ChangedFile, ChangedFile | undefined>();
  for (const { keyOf, least } of ROUNDS) {
    const pairs = [...groupBy(unpaired, keyOf).values()].flatMap(pairsIn);
    const scored = await mapWithPauses(pairs, (pair) => ({ ...pair, score: similarity(pair.added, pair.deleted) }));
    for (const { added, deleted } of scored.filter(({ score }) => score >= least).sort((a, b) => b.score - a.score)) {
      if (unpaired.has(added) && unpaired.has(deleted)) {
        unpaired.delete(added);
        unpaired.delete(deleted);
        replacements.set(added, await renamedFile(added, deleted)).set(deleted, undefined);
      }
    }
  }
  return files.flatMap((file) => (replacements.has(file) ? (replacements.get(file) ?? []) : file));
}

function canBePaired({ status, kind, sides }: ChangedFile): boolean {
  return status !== "modified" && (kind === "text" || kind === "binary") && loadedBytes(sides) > 0;
}

function pairsIn(files: ChangedFile[]): { added: ChangedFile; deleted: ChangedFile }[] {
  const news = files.filter(({ status }) => status === "added");
  const olds = files.filter(({ status }) => status === "deleted");
  return news.length * olds.length > MAX_PAIRS
    ? []
    : news.flatMap((added) => olds.map((deleted) => ({ added, deleted })));
}

/** From 0 to 1: how much of the longer text is in lines that both have. A binary file must have the same bytes. */
const similarity = memoizeBy((added: ChangedFile, deleted: ChangedFile): number => {
  if (deleted.sides.before?.equals(bytesOf(added.sides.disk))) {
    return 1;
  }
  const old = charactersByLine(deleted);
  const shared = [...charactersByLine(added)].reduce(
    (sum, [line, size]) => sum + Math.min(size, old.get(line) ?? 0),
    0,
  );
  return shared / (Math.max(added.after.length, deleted.before.length) + 1);
});

/** For each distinct line, the characters that all its copies take. */
const charactersByLine = memoize(({ before, after }: ChangedFile) => {
  const copies = groupBy(splitLines(after || before), (line) => line);
  return new Map([...copies].map(([line, { length }]) => [line, length * (line.length + 1)]));
});

/** The same object for as long as neither end changes. */
const renamedFile = memoizeBy(({ sides }: ChangedFile, { path: oldPath, sides: old }: ChangedFile) =>
  describeFile({
    ...sides,
    entry: { ...sides.entry, oldPath, original: old.entry.original, edits: undefined },
    before: old.before,
    encoding: sides.encoding ?? old.encoding,
  }),
);
