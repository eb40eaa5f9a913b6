import { t } from "@vscode/l10n";
import { MAX_FILE_BYTES } from "../git/content";
import { KanzakiError } from "../system/error";
import { bytesOf, readDisk, replaceOnDisk, type Item } from "./disk";
import { findRuns, type Span } from "./hunks";
import { joinRaw, splitRaw } from "./raw-lines";
import type { Undoable } from "./undo";

/** The lines that a revert wrote, and the bytes that it took from their place. */
export interface Splice {
  span: Span;
  taken: Buffer;
}

/** A whole file comes back only if nothing touched it since. Lines also come back beside newer work elsewhere. */
export function undoableRevert(root: string, path: string, written: Item, lost: Item | Splice): Undoable {
  return {
    path,
    async undo() {
      const isUndone =
        "span" in lost ? await putBackLines(root, path, written, lost) : replaceOnDisk(root, path, written, lost);
      if (!isUndone) {
        throw new KanzakiError(
          "busy",
          t`${path} has changed where it was reverted, and an undo would overwrite that. Revert the newer change first.`,
        );
      }
    },
  };
}

async function putBackLines(root: string, path: string, written: Item, { span, taken }: Splice) {
  const current = readDisk(root, path, MAX_FILE_BYTES);
  if (current.kind !== "file") {
    return undefined;
  }

  const lines = splitRaw(current.bytes);
  const newer = await findRuns(splitRaw(bytesOf(written)), lines);
  const above = newer.filter(({ before }) => before.start + before.count < span.start);
  const below = newer.filter(({ before }) => before.start > span.start + span.count);
  if (above.length + below.length < newer.length) {
    return undefined;
  }

  const index = above.reduce((sum, { before, after }) => sum + after.count - before.count, span.start - 1);
  const bytes = Buffer.concat([joinRaw(lines.slice(0, index)), taken, joinRaw(lines.slice(index + span.count))]);
  return replaceOnDisk(root, path, current, { ...current, bytes });
}
