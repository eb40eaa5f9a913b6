import { randomUUID } from "node:crypto";
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { readIfPresent } from "../system/files";
import { encodingOf, splitLines } from "../system/text";
import { MAX_PATCHED_BYTES } from "./diff";
import { kindOfMode, type Entry } from "./entry";
import { changedInBoth, compareLines, type Line } from "./lines";
import type { Project } from "./repository";
import { runCatFile, type Git } from "./run";

export const MAX_FILE_BYTES = 20_000_000;
const MAX_TOTAL_BYTES = 400_000_000;

export type Content = Line[] | "binary" | "oversized" | "unreadable";

/** Reads both sides of any number of files with at most two git processes. */
export async function readContents(project: Project, entries: Entry[]): Promise<Map<Entry, Content>> {
  const sizes = await blobSizes(project, areWithinLimits(entries) ? [] : entries.flatMap(blobsOf));
  const sizesOf = (entry: Entry) => [
    ...blobsOf(entry).map((blob) => sizes.get(blob) ?? 0),
    entry.onDisk ? (lstatSync(join(project.root, entry.path), { throwIfNoEntry: false })?.size ?? 0) : 0,
  ];
  const readable = entries.filter((entry) => Math.max(...sizesOf(entry)) <= MAX_FILE_BYTES);
  if (readable.flatMap(sizesOf).reduce((sum, size) => sum + size, 0) > MAX_TOTAL_BYTES) {
    throw new KanzakiError(
      "too-large",
      t`The files to review hold more than ${MAX_TOTAL_BYTES / 1e6} MB. Review fewer, or list the bulky ones in .kanzaki/ignore.`,
    );
  }

  const blobs = await readBlobs(project, readable.flatMap(blobsOf));
  const contents = new Map<Entry, Content>(entries.map((entry) => [entry, "oversized"]));
  for (const entry of readable) {
    const after = entry.onDisk ? readIfPresent(join(project.root, entry.path)) : blobs.get(entry.after ?? "");
    contents.set(entry, entry.onDisk && !after ? "unreadable" : await contentOf(entry, after, blobs));
  }
  return contents;
}

/** Git patches only small files, so an ordinary change needs no process to weigh it. */
function areWithinLimits(entries: Entry[]): boolean {
  const isPatched = ({ edits, otherParents = [] }: Entry) =>
    otherParents.length === 0 && edits !== undefined && edits.added.size + edits.removed.size > 0;
  return entries.length * 2 * MAX_PATCHED_BYTES <= MAX_TOTAL_BYTES && entries.every(isPatched);
}

function blobsOf({ before, after, otherParents = [] }: Entry): string[] {
  return [before, after, ...otherParents.map((other) => other.before)].filter((blob) => blob !== undefined);
}

async function contentOf(entry: Entry, after: Buffer | undefined, blobs: Map<string, Buffer>): Promise<Content> {
  const latest = after ?? blobs.get(entry.before ?? "") ?? Buffer.alloc(0);
  if (isBinary(latest)) {
    return "binary";
  }

  const encoding = await encodingOf(latest);
  const linesOf = (bytes: Buffer | undefined) => (bytes ? splitLines(encoding.decode(bytes)) : []);
  const current = linesOf(after);
  if (entry.status === "present") {
    return current.map((text, index) => ({ kind: "kept", number: index + 1, text }));
  }

  const against = ({ before = "", edits }: Entry) => compareLines(linesOf(blobs.get(before)), current, edits);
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
