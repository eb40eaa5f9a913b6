import { constants, readSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { t } from "@vscode/l10n";
import { readRegularFile, withFile } from "../../storage/disk";
import { KanzakiError } from "../../system/error";
import { statsAt } from "../../system/files";
import { groupBy } from "../../system/group-by";
import { SAMPLE_BYTES } from "../../text/binary";
import type { DiffLine } from "../../text/compare-lines";
import { MAX_PATCHED_BYTES, type Side } from "../diff";
import type { Entry } from "../entry";
import type { Project } from "../repository";
import { blobSizes, readBlobs } from "./blobs";
import { declaredEncodings } from "./encoding";
import { lfsObjectId, lfsObjectPaths } from "./lfs";
import { binaryLines, isBinaryFile, textLines, type Versions } from "./to-lines";

export const MAX_FILE_BYTES = 20_000_000;
const MAX_TOTAL_BYTES = 400_000_000;
/** A line takes far more memory than its bytes, so files with many short lines need a limit of their own. */
const MAX_TOTAL_LINES = 10_000_000;
/** A batch of blobs that is only searched need not stay in memory. */
const BATCH_BYTES = 32_000_000;

export interface Content {
  lines: DiffLine[];
  /** Why it has no text. */
  skip?: "binary" | "oversized" | "unreadable" | "not-fetched";
}

type Loaded = Versions | NonNullable<Content["skip"]>;

/** Reads both sides of any number of files with a fixed number of git processes. `side` has their attributes. */
export async function readContents(project: Project, entries: Entry[], side?: Side): Promise<Map<Entry, Content>> {
  const loaded = await withLfsContent(project, await loadVersions(project, entries));
  const texts = [...loaded].flatMap(([entry, versions]) =>
    typeof versions === "string" || isBinaryFile(entry.path, versions) ? [] : { entry, versions },
  );
  const sides = texts.flatMap(({ entry, versions }) => bytesOf(versions).map((bytes) => ({ path: entry.path, bytes })));
  refuseTooManyLines(sides.map(({ bytes }) => bytes));
  const declared = await declaredEncodings(project, sides, side);

  const contents = new Map<Entry, Content>();
  for (const { entry, versions } of texts) {
    contents.set(entry, { lines: await textLines(versions, declared.get(entry.path)) });
  }
  const withoutText = (it: Loaded): Content =>
    typeof it === "string" ? { lines: [], skip: it } : { lines: binaryLines(it), skip: "binary" };
  return new Map([...loaded].map(([entry, versions]) => [entry, contents.get(entry) ?? withoutText(versions)]));
}

async function loadVersions(project: Project, entries: Entry[]): Promise<Map<Entry, Loaded>> {
  const sizes = await blobSizes(project, areKnownToFitIn(MAX_TOTAL_BYTES, entries) ? [] : entries.flatMap(blobsOf));
  const readable = entries
    .map((entry) => ({
      entry,
      sizes: [...blobsOf(entry).map((blob) => sizes.get(blob) ?? 0), sizeOnDisk(project, entry)],
    }))
    .filter((file) => Math.max(...file.sizes) <= MAX_FILE_BYTES);
  refuseTooManyBytes(readable.flatMap((file) => file.sizes).reduce((sum, size) => sum + size, 0));

  const blobs = await readBlobs(
    project,
    readable.flatMap(({ entry }) => blobsOf(entry)),
  );
  const loaded = new Map<Entry, Loaded>(entries.map((entry) => [entry, "oversized"]));
  for (const { entry } of readable) {
    const after = newSideOf(project, entry, blobs);
    const parents = entry.status === "present" ? [] : [entry, ...(entry.otherParents ?? [])];
    const before = parents.map(({ before = "", edits }) => ({ bytes: blobs.get(before), edits }));
    loaded.set(entry, entry.onDisk && !after ? "unreadable" : { before, after });
  }
  return loaded;
}

/** Puts each file in the place of its Git LFS pointer. */
async function withLfsContent({ repository }: Project, loaded: Map<Entry, Loaded>): Promise<Map<Entry, Loaded>> {
  const stored = [...loaded].filter(
    (file): file is [Entry, Versions] => typeof file[1] !== "string" && bytesOf(file[1]).some(lfsObjectId),
  );
  if (!repository || stored.length === 0) {
    return loaded;
  }
  const pathOf = await lfsObjectPaths(repository);
  let total = 0;
  const resolved = (path: string, bytes: Buffer | undefined) => {
    const id = lfsObjectId(bytes);
    const content = id === undefined ? bytes : readLfsObject(path, pathOf(id));
    refuseTooManyBytes((total += typeof content === "string" ? 0 : (content?.length ?? 0)));
    return content;
  };

  for (const [entry, versions] of stored) {
    const after = resolved(entry.path, versions.after);
    // Git's edits are those of the pointers. If the old side was not fetched, every line counts as added.
    const before = versions.before
      .map(({ bytes }) => resolved(entry.path, bytes))
      .map((bytes) => ({ bytes: typeof bytes === "string" ? undefined : bytes, edits: undefined }));
    loaded.set(entry, typeof after === "string" ? after : { before, after });
  }
  return loaded;
}

/** Reads only the start of a large object. That is enough to tell whether it is binary, as most are. */
function readLfsObject(path: string, objectPath: string): Buffer | NonNullable<Content["skip"]> {
  const size = statsAt(objectPath)?.size;
  if (size === undefined || size <= MAX_FILE_BYTES) {
    return readRegularFile(dirname(objectPath), basename(objectPath), MAX_FILE_BYTES) ?? "not-fetched";
  }
  const start = Buffer.alloc(SAMPLE_BYTES);
  withFile(objectPath, constants.O_RDONLY, (file) => readSync(file, start));
  return isBinaryFile(path, { before: [], after: start }) ? "binary" : "oversized";
}

function bytesOf({ before, after }: Versions): Buffer[] {
  return [after, ...before.map(({ bytes }) => bytes)].filter((bytes) => bytes !== undefined);
}

function refuseTooManyBytes(total: number): void {
  if (total > MAX_TOTAL_BYTES) {
    throw new KanzakiError(
      "too-large",
      t`The files to review hold more than ${MAX_TOTAL_BYTES / 1e6} MB. Review fewer, or list the bulky ones in .kanzaki/ignore.`,
    );
  }
}

/** The size of their new sides together. */
export async function bytesAfterChange(project: Project, entries: Entry[]): Promise<number> {
  const sizeOf = await newSizes(project, entries);
  return entries.reduce((sum, entry) => sum + sizeOf(entry), 0);
}

async function newSizes(project: Project, entries: Entry[]): Promise<(entry: Entry) => number> {
  const sizes = await blobSizes(project, newBlobs(entries));
  return (entry) => sizes.get(entry.after ?? "") ?? sizeOnDisk(project, entry);
}

function newBlobs(entries: Entry[]): string[] {
  return entries.flatMap(({ after }) => after ?? []);
}

/** The entries whose new side passes `test`. However many there are, few are in memory at once. */
export async function entriesMatching<File extends Entry>(
  project: Project,
  entries: File[],
  test: (bytes: Buffer) => boolean,
): Promise<File[]> {
  const sizeOf = await newSizes(project, entries);
  let total = 0;
  const batches = groupBy(
    entries.filter((entry) => sizeOf(entry) <= MAX_FILE_BYTES),
    (entry) => Math.floor((total += sizeOf(entry)) / BATCH_BYTES),
  );

  const matching: File[][] = [];
  for (const batch of batches.values()) {
    const blobs = await readBlobs(project, newBlobs(batch));
    matching.push(batch.filter((entry) => test(newSideOf(project, entry, blobs) ?? Buffer.alloc(0))));
  }
  return matching.flat();
}

function refuseTooManyLines(files: Buffer[]): void {
  const couldExceed = files.reduce((sum, bytes) => sum + bytes.length, 0) > MAX_TOTAL_LINES;
  let lines = 0;
  for (const bytes of couldExceed ? files : []) {
    for (let at = bytes.indexOf(10); at !== -1; at = bytes.indexOf(10, at + 1)) {
      if (++lines > MAX_TOTAL_LINES) {
        throw new KanzakiError(
          "too-large",
          t`The files to review hold more than ${MAX_TOTAL_LINES / 1e6} million lines. Review fewer, or list the bulky ones in .kanzaki/ignore.`,
        );
      }
    }
  }
}

function sizeOnDisk({ root }: Project, { onDisk, path }: Entry): number {
  return (onDisk && statsAt(resolve(root, path))?.size) || 0;
}

function newSideOf({ root }: Project, { onDisk, path, after = "" }: Entry, blobs: Map<string, Buffer>) {
  return onDisk ? readRegularFile(root, path, MAX_FILE_BYTES) : blobs.get(after);
}

/** True if git made a patch for each file. It does so only for small ones, so their sizes need not be asked for. */
export function areKnownToFitIn(bytes: number, entries: Entry[]): boolean {
  const isPatched = ({ edits, otherParents = [] }: Entry) =>
    otherParents.length === 0 && edits !== undefined && edits.added.size + edits.removed.size > 0;
  return entries.length * 2 * MAX_PATCHED_BYTES <= bytes && entries.every(isPatched);
}

function blobsOf({ before, after, otherParents = [] }: Entry): string[] {
  return [before, after, ...otherParents.map((other) => other.before)].filter((blob) => blob !== undefined);
}
