import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { blobSizes, readCheckedOut } from "../../git/content/blobs";
import { declaredEncodings } from "../../git/content/encoding";
import { areKnownToFitIn } from "../../git/content/read";
import type { Entry } from "../../git/entry";
import type { Repository } from "../../git/repository";
import { ABSENT, bytesOf, isSame, readDisk, wasRead } from "../../storage/disk";
import { looksBinary } from "../../text/binary";
import { isSelfEvident } from "../../text/decode";
import { describeFile, involves, type ChangedFile, type Sides } from "./file";

/** A larger file is listed without its lines. */
export const MAX_SHOWN_BYTES = 5_000_000;
/** Once this much is in memory, further files are listed without their lines too. */
export const MAX_LOADED_BYTES = 200_000_000;
/** How long reading may block the host before it gets a turn to draw. */
const MAX_BLOCKING_MS = 10;

export function loadedBytes({ before, disk }: Sides): number {
  return (before?.length ?? 0) + bytesOf(disk).length;
}

/** Reads any number of files with at most three git processes. `room` is how many more bytes may be loaded. */
export async function loadFiles(
  repository: Repository,
  entries: Entry[],
  known: ReadonlyMap<string, ChangedFile>,
  room: number,
): Promise<ChangedFile[]> {
  const allSides = await mapWithPauses(entries, (entry) => {
    const disk = entry.onDisk ? readDisk(repository.root, entry.path, Math.min(room, MAX_SHOWN_BYTES)) : ABSENT;
    const sides: Sides = { entry, disk, before: knownBefore(entry, known.get(entry.path)) };
    room = Math.max(0, room - loadedBytes(sides));
    return sides;
  });
  await fillBefore(repository, allSides.filter(needsBefore), room);
  await fillEncodings(repository, allSides);

  const files = await mapWithPauses(allSides, (sides) => {
    const previous = known.get(sides.entry.path);
    return previous && areSame(previous.sides, sides) ? previous : describeFile(sides);
  });
  return files.filter((file) => file !== undefined);
}

function knownBefore({ original }: Entry, previous: ChangedFile | undefined): Buffer | undefined {
  if (!original) {
    return Buffer.alloc(0);
  }
  return original.blob === previous?.sides.entry.original?.blob ? previous.sides.before : undefined;
}

function needsBefore({ entry, before, disk }: Sides): boolean {
  // A binary file's old bytes are needed only if git has not already said that it differs.
  const isShown = wasRead(disk) && !(entry.edits && looksBinary(bytesOf(disk)));
  return !before && isShown && !involves(entry, "submodule");
}

async function fillBefore(repository: Repository, wanted: Sides[], room: number) {
  const files = wanted.flatMap((sides) => {
    const { original, path } = sides.entry;
    return original ? [{ ...original, path, sides }] : [];
  });
  const entries = wanted.map(({ entry }) => entry);
  const toMeasure = areKnownToFitIn(room, entries) ? [] : files.map(({ blob }) => blob);
  const sizes = await blobSizes({ root: repository.root, repository }, toMeasure);
  const fitting = files.filter(({ blob }) => {
    const bytes = sizes.get(blob) ?? 0;
    const fits = bytes <= Math.min(room, MAX_SHOWN_BYTES);
    room -= fits ? bytes : 0;
    return fits;
  });

  // Showing a file must not start a Git LFS download.
  const git = { ...repository.git, env: { ...repository.git.env, GIT_LFS_SKIP_SMUDGE: "1" } };
  const contents = await readCheckedOut(git, fitting);
  // A copy, or one small file would keep the whole batch in memory.
  fitting.forEach(({ sides }, index) => (sides.before = Buffer.from(contents[index] ?? [])));
}

async function fillEncodings(repository: Repository, allSides: Sides[]) {
  const texts = allSides
    .flatMap(({ entry: { path }, before, disk }) =>
      [before ?? [], bytesOf(disk)].flat().map((bytes) => ({ path, bytes })),
    )
    .filter(({ bytes }) => !isSelfEvident(bytes) && !looksBinary(bytes));
  const declared = await declaredEncodings({ root: repository.root, repository }, texts);
  allSides.forEach((sides) => (sides.encoding = declared.get(sides.entry.path)));
}

function areSame(one: Sides, other: Sides): boolean {
  return (
    one.before?.length === other.before?.length &&
    one.encoding === other.encoding &&
    isSame(one.disk, other.disk) &&
    isDeepStrictEqual(one.entry, other.entry)
  );
}

export async function mapWithPauses<Item, Result>(items: Item[], work: (item: Item) => Result | Promise<Result>) {
  const results: Result[] = [];
  let lastPause = performance.now();
  for (const item of items) {
    results.push(await work(item));
    if (performance.now() - lastPause > MAX_BLOCKING_MS) {
      await setImmediate();
      lastPause = performance.now();
    }
  }
  return results;
}
