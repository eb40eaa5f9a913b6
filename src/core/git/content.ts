import { randomUUID } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { t } from "@vscode/l10n";
import { hasErrno, KanzakiError } from "../system/error";
import { groupBy } from "../system/group-by";
import { encodingOf, splitLines, type Encoding } from "../system/text";
import { MAX_PATCHED_BYTES } from "./diff";
import { declaredEncodings } from "./encoding";
import { kindOfMode, type Entry } from "./entry";
import { changedInBoth, compareLines, type Line } from "./lines";
import type { Project } from "./repository";
import { runCatFile, type Git } from "./run";

export const MAX_FILE_BYTES = 20_000_000;
const MAX_TOTAL_BYTES = 400_000_000;
/** A line takes far more memory than its bytes, so tables of numbers would run out of it first. */
const MAX_TOTAL_LINES = 10_000_000;

export type Content = Line[] | "binary" | "oversized" | "unreadable";

/** A batch of blobs that is only searched need not stay in memory. */
const BATCH_BYTES = 32_000_000;

const guesses = new WeakMap<Line[], string>();

/** The encoding that these lines were read in, if it was a guess. */
export function guessedEncodingOf(lines: Line[]): string | undefined {
  return guesses.get(lines);
}

/** Reads both sides of any number of files with a fixed number of git processes. */
export async function readContents(project: Project, entries: Entry[]): Promise<Map<Entry, Content>> {
  const sizes = await blobSizes(project, surelyFitIn(MAX_TOTAL_BYTES, entries) ? [] : entries.flatMap(blobsOf));
  const readable = entries
    .map((entry) => ({
      entry,
      sizes: [...blobsOf(entry).map((blob) => sizes.get(blob) ?? 0), sizeOnDisk(project, entry)],
    }))
    .filter((file) => Math.max(...file.sizes) <= MAX_FILE_BYTES);
  if (readable.flatMap((file) => file.sizes).reduce((sum, size) => sum + size, 0) > MAX_TOTAL_BYTES) {
    throw new KanzakiError(
      "too-large",
      t`The files to review hold more than ${MAX_TOTAL_BYTES / 1e6} MB. Review fewer, or list the bulky ones in .kanzaki/ignore.`,
    );
  }

  const blobs = await readBlobs(
    project,
    readable.flatMap(({ entry }) => blobsOf(entry)),
  );
  const contents = new Map<Entry, Content>(entries.map((entry) => [entry, "oversized"]));
  const texts = readable.flatMap(({ entry }) => {
    const after = newSideOf(project, entry, blobs);
    const bytes = after ?? blobs.get(entry.before ?? "") ?? Buffer.alloc(0);
    if ((entry.onDisk && !after) || isBinary(bytes)) {
      contents.set(entry, entry.onDisk && !after ? "unreadable" : "binary");
      return [];
    }
    return { entry, path: entry.path, after, bytes };
  });

  refuseTooManyLines([...blobs.values(), ...texts.flatMap(({ entry, bytes }) => (entry.onDisk ? [bytes] : []))]);

  const declared = await declaredEncodings(project, texts);
  for (const { entry, after, bytes } of texts) {
    const encoding = declared.get(entry.path) ?? (await encodingOf(bytes));
    const lines = await linesOf(entry, after, blobs, encoding);
    contents.set(entry, lines);
    if (encoding.isGuess) {
      guesses.set(lines, encoding.name);
    }
  }
  return contents;
}

/** The entries whose new side passes `test`. However many there are, few are in memory at once. */
export async function entriesHolding<File extends Entry>(
  project: Project,
  entries: File[],
  test: (bytes: Buffer) => boolean,
): Promise<File[]> {
  const newBlobs = (files: File[]) => files.flatMap(({ after }) => after ?? []);
  const sizes = await blobSizes(project, newBlobs(entries));
  const sizeOf = (entry: File) => sizes.get(entry.after ?? "") ?? sizeOnDisk(project, entry);
  let total = 0;
  const batches = groupBy(
    entries.filter((entry) => sizeOf(entry) <= MAX_FILE_BYTES),
    (entry) => Math.floor((total += sizeOf(entry)) / BATCH_BYTES),
  );

  const holding: File[][] = [];
  for (const batch of batches.values()) {
    const blobs = await readBlobs(project, newBlobs(batch));
    holding.push(batch.filter((entry) => test(newSideOf(project, entry, blobs) ?? Buffer.alloc(0))));
  }
  return holding.flat();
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
  return (onDisk && unlessUnreadable(() => lstatSync(resolve(root, path)).size)) || 0;
}

function newSideOf({ root }: Project, { onDisk, path, after = "" }: Entry, blobs: Map<string, Buffer>) {
  return onDisk ? unlessUnreadable(() => readFileSync(resolve(root, path))) : blobs.get(after);
}

/** One file that is gone, closed to the user or held by another program is reported, and the others are reviewed. */
function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (hasErrno(error, "ENOENT", "ENOTDIR", "EISDIR", "EACCES", "EPERM", "EBUSY")) {
      return undefined;
    }
    throw error;
  }
}

/** Git patches only small files, so an ordinary change needs no process to weigh it. */
export function surelyFitIn(bytes: number, entries: Entry[]): boolean {
  const isPatched = ({ edits, otherParents = [] }: Entry) =>
    otherParents.length === 0 && edits !== undefined && edits.added.size + edits.removed.size > 0;
  return entries.length * 2 * MAX_PATCHED_BYTES <= bytes && entries.every(isPatched);
}

function blobsOf({ before, after, otherParents = [] }: Entry): string[] {
  return [before, after, ...otherParents.map((other) => other.before)].filter((blob) => blob !== undefined);
}

async function linesOf(entry: Entry, after: Buffer | undefined, blobs: Map<string, Buffer>, encoding: Encoding) {
  const split = (bytes: Buffer | undefined) => (bytes ? splitLines(encoding.decode(bytes)) : []);
  const current = split(after);
  if (entry.status === "present") {
    return current.map((text, index): Line => ({ kind: "kept", number: index + 1, text }));
  }

  const against = ({ before = "", edits }: Entry) => compareLines(split(blobs.get(before)), current, edits);
  const others = await Promise.all((entry.otherParents ?? []).map(against));
  return others.reduce(changedInBoth, await against(entry));
}

/** Git's own test, except that UTF-16 with a byte order mark is text. */
export function isBinary(bytes: Buffer): boolean {
  return !/^(fffe|feff)/.test(bytes.toString("hex", 0, 2)) && bytes.subarray(0, 8000).includes(0);
}

export async function blobSizes({ repository }: Project, blobs: string[]): Promise<Map<string, number>> {
  const output = repository ? await runCatFile(repository.git, "--batch-check", [...new Set(blobs)]) : "";
  return new Map(splitLines(output.toString()).map(parseHeader));
}

export async function readBlobs({ repository }: Project, blobs: string[]): Promise<Map<string, Buffer>> {
  const output = repository ? await runCatFile(repository.git, "--batch", [...new Set(blobs)]) : Buffer.alloc(0);
  const contents = new Map<string, Buffer>();
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf("\n", offset) + 1;
    const [blob, size] = parseHeader(output.toString("utf8", offset, start - 1));
    contents.set(blob, output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return contents;
}

/** Each blob as a checkout would write it at its path, with line ends, encoding and filters applied. */
export async function readCheckedOut(
  git: Git,
  files: { blob: string; mode: string; path: string }[],
): Promise<Buffer[]> {
  // The size in git's header is the one before filtering, so a marker parts the files instead.
  const marker = randomUUID();
  // The path only selects attributes. The request cannot quote one, and a link's should match no pattern.
  const requests = files.map(
    ({ blob, mode, path }) => `${blob} ${kindOfMode(mode) === "symlink" ? marker : path.replace(/^\s|[\r\n]/g, "_")}`,
  );
  const output = await runCatFile(git, [`--batch=${marker}`, "--filters"], requests);

  const contents: Buffer[] = [];
  for (let start = output.indexOf(marker); start !== -1;) {
    const next = output.indexOf(marker, start + 1);
    contents.push(output.subarray(start + marker.length + 1, (next === -1 ? output.length : next) - 1));
    start = next;
  }
  if (contents.length !== files.length) {
    throw new KanzakiError("git-failed", t`Git cannot read some of its objects. Check the repository with git fsck.`);
  }
  return contents;
}

function parseHeader(header: string): [blob: string, size: number] {
  const [blob = "", , size] = header.split(" ");
  if (size === undefined) {
    throw new KanzakiError("git-failed", t`Git cannot read the object ${blob}. Check the repository with git fsck.`);
  }
  return [blob, Number(size)];
}
