import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { blobSizes, readCheckedOut } from "../../git/content/blobs";
import { declaredEncodings } from "../../git/content/encoding";
import { surelyFitIn } from "../../git/content/read";
import type { Entry } from "../../git/entry";
import type { Repository } from "../../git/repository";
import { ABSENT, bytesOf, isSame, readDisk } from "../../storage/disk";
import { looksBinary } from "../../text/binary";
import { isSelfEvident } from "../../text/decode";
import { describeFile, involves, type ChangedFile, type Sides } from "./file";

/** A larger file is listed without its lines. */
export const MAX_SHOWN_BYTES = 5_000_000;
/** So is every file that comes after the view holds this much. */
export const MAX_LOADED_BYTES = 200_000_000;
/** How long reading may keep the host from drawing. */
const MAX_BLOCKING_MS = 10;

export function loadedBytes({ before, disk }: Sides): number {
  return (before?.length ?? 0) + bytesOf(disk).length;
}

/** Reads any number of files with at most three git processes, and with none if they are UTF-8 and `known` has their baseline. */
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
  // Without git's word that a binary file differs, only its bytes can tell.
  const isShown = !("stamp" in disk) && !(entry.edits && looksBinary(bytesOf(disk)));
  return !before && isShown && !involves(entry, "submodule");
}

async function fillBefore(repository: Repository, wanted: Sides[], room: number) {
  const files = wanted.flatMap((sides) => {
    const { original, path } = sides.entry;
    return original ? [{ ...original, path, sides }] : [];
  });
  const entries = wanted.map(({ entry }) => entry);
  const toWeigh = surelyFitIn(room, entries) ? [] : files.map(({ blob }) => blob);
  const sizes = await blobSizes({ root: repository.root, repository }, toWeigh);
  const fitting = files.filter(({ blob }) => {
    const bytes = sizes.get(blob) ?? 0;
    const fits = bytes <= Math.min(room, MAX_SHOWN_BYTES);
    room -= fits ? bytes : 0;
    return fits;
  });

  // A look at a file must not start a download of any size.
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

async function mapWithPauses<Item, Result>(items: Item[], work: (item: Item) => Result | Promise<Result>) {
  const results: Result[] = [];
  let turnStart = performance.now();
  for (const item of items) {
    results.push(await work(item));
    if (performance.now() - turnStart > MAX_BLOCKING_MS) {
      await setImmediate();
      turnStart = performance.now();
    }
  }
  return results;
}
