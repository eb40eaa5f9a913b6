import { t } from "@vscode/l10n";
import type { Checkout } from "../../git/checkout";
import { decodeFile } from "../../git/content/encoding";
import { isSecretFile } from "../../git/secret";
import { bytesOf, readDisk } from "../../storage/disk";
import { KanzakiError } from "../../system/error";
import { lineFollower } from "../../text/follow-line";
import { splitLines } from "../../text/lines";
import { maskLines } from "../../text/mask-secrets";
import { printable } from "../../text/printable";
import type { ChangedFile } from "../changes/file";
import { linesIn } from "../changes/hunks";
import { MAX_SHOWN_BYTES } from "../changes/load";
import { inHunk, type Position } from "../navigation/position";

/** What a scar points at. */
export interface ScarTarget {
  path: string;
  /** The scar goes above this line of the file on disk. It is 1 when there are no lines. */
  line: number;
  /** The text that `line` refers to. Empty for a deleted file, and undefined for one that is not shown as text. */
  text: string | undefined;
  /** For a pure deletion, the removed lines, which the agent can no longer see. Secrets are left out. */
  deleted: string[];
}

export async function scarTarget(checkout: Checkout, { file, hunk, line }: Position): Promise<ScarTarget> {
  const isOnDeletion = hunk.after.count === 0 && line === inHunk(file, hunk).line;
  return {
    path: file.path,
    line,
    text: file.kind === "text" || file.status === "deleted" ? file.after : undefined,
    deleted: isOnDeletion ? linesIn(await quotableLines(checkout, file), hunk.before) : [],
  };
}

async function quotableLines(checkout: Checkout, { path, oldPath, before }: ChangedFile): Promise<string[]> {
  const lines = splitLines(before);
  const isSecret = (await isSecretFile(checkout, path)) || (oldPath && (await isSecretFile(checkout, oldPath)));
  return isSecret ? lines.map(() => "") : maskLines(lines);
}

/**
 * Where a position in an older diff is in the file now: on disk, or in `unsavedText` if an editor has unsaved edits. If
 * its line was rewritten, the result is the line that replaced it, with `isGone` set.
 */
export async function targetNow(
  checkout: Checkout,
  position: Position,
  unsavedText?: string,
): Promise<ScarTarget & { isGone: boolean }> {
  const then = await scarTarget(checkout, position);
  const disk = readDisk(checkout.root, then.path, MAX_SHOWN_BYTES);
  if (disk.kind === "absent" && position.file.status !== "deleted") {
    throw new KanzakiError(
      "bad-input",
      t`${printable(then.path)} has been deleted or renamed since. Point at a later change instead.`,
    );
  }
  if (then.text === undefined) {
    return { ...then, isGone: false };
  }
  const text = unsavedText ?? (await decodeFile(checkout, then.path, bytesOf(disk)));
  const follow = await lineFollower(splitLines(then.text), splitLines(text));
  return { ...then, text, ...follow(then.line) };
}
