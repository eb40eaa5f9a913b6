import { createHash } from "node:crypto";
import { t } from "@vscode/l10n";
import type { Checkout } from "../../git/checkout";
import { MAX_FILE_BYTES } from "../../git/content/read";
import { bytesOf, isSame, readDisk, wasRead, type Item } from "../../storage/disk";
import { KanzakiError } from "../../system/error";
import { joinByteLines, splitByteLines } from "../../text/lines";
import { findLineChanges } from "../changes/hunks";
import { replaceOnDisk } from "./replace-on-disk";
import type { RevertEntry } from "./store";

/** It is stored in undo entries, so its format must never change. */
export function fingerprintOf(item: Item): string {
  return `${item.kind} ${createHash("sha256").update(bytesOf(item)).digest("hex")}`;
}

/** Refuses if the undo would overwrite newer work. For a reverted hunk, newer work elsewhere in the file is kept. */
export async function undoRevert(checkout: Checkout, entry: RevertEntry): Promise<void> {
  const { path } = entry;
  const current = readDisk(checkout.root, path, MAX_FILE_BYTES);
  if (wasRead(current)) {
    const next = entry.kind === "file" ? wholeFile(entry, current) : await withLinesBack(entry, current);
    if (next && (await replaceOnDisk(checkout, path, current, next))) {
      return;
    }
  }
  throw new KanzakiError(
    "busy",
    t`${path} has changed where it was reverted, and an undo would overwrite that. Revert the newer change first.`,
  );
}

function wholeFile({ taken, written }: RevertEntry & { kind: "file" }, current: Item): Item | undefined {
  return current.kind === "absent" || fingerprintOf(current) === written || isSame(current, taken) ? taken : undefined;
}

async function withLinesBack({ span, taken, written }: RevertEntry & { kind: "lines" }, current: Item) {
  if (current.kind !== "file") {
    return undefined;
  }

  const lines = splitByteLines(current.bytes);
  const newer = await findLineChanges(splitByteLines(written), lines);
  const above = newer.filter(({ before }) => before.start + before.count < span.start);
  const below = newer.filter(({ before }) => before.start > span.start + span.count);
  if (above.length + below.length < newer.length) {
    return undefined;
  }

  const index = above.reduce((sum, { before, after }) => sum + after.count - before.count, span.start - 1);
  const bytes = Buffer.concat([
    joinByteLines(lines.slice(0, index)),
    taken,
    joinByteLines(lines.slice(index + span.count)),
  ]);
  return { ...current, bytes };
}
