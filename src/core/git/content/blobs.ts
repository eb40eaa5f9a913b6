import { randomUUID } from "node:crypto";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../../system/error";
import { splitLines } from "../../text/lines";
import { kindOfMode } from "../entry";
import type { Project } from "../repository";
import { runCatFile, type Git } from "../run";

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
  // The size in git's header is the one before filtering, so a random marker separates the files instead.
  const marker = randomUUID();
  // The path only selects attributes. It cannot be quoted here, and a link must not get any.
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
