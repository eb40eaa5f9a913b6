import { t } from "@vscode/l10n";
import type { Checkout } from "../../git/checkout";
import { decodeFile } from "../../git/content/encoding";
import { bytesOf, readDisk } from "../../storage/disk";
import { KanzakiError } from "../../system/error";
import { lineFollower } from "../../text/follow-line";
import { splitLines } from "../../text/lines";
import { printable } from "../../text/printable";
import { MAX_SHOWN_BYTES } from "../../watch/load";
import type { Position } from "../../watch/position";
import { scarTarget, type ScarTarget } from "../../watch/scar-target";

/**
 * Where a place in an operation's diff is in the file now: on disk, or in `unsavedText` if an editor holds one.
 * A line that was rewritten since gives what stands in its place, and `isGone`.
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
