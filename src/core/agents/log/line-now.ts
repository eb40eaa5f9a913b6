import { t } from "@vscode/l10n";
import type { Checkout } from "../../git/checkout";
import { decodeFile } from "../../git/encoding";
import { compareLines } from "../../git/lines";
import { KanzakiError } from "../../system/error";
import { printable, splitLines } from "../../system/text";
import { bytesOf, readDisk } from "../../storage/disk";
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
  return { ...then, text, ...(await followLine(splitLines(then.text), then.line, splitLines(text))) };
}

export async function followLine(from: string[], line: number, to: string[]) {
  return (await lineFollower(from, to))(line);
}

/** Follows lines from one version of a file to another, through changes of indentation and moves. */
export async function lineFollower(from: string[], to: string[]) {
  const [old, now] = [from, to].map((lines) => lines.map((text) => text.trim())) as [string[], string[]];
  const rows = (await compareLines(old, now)).filter(({ kind }) => kind !== "added");
  return (line: number) => {
    const found = rows[line - 1];
    if (found?.kind !== "removed") {
      return { line: found?.number ?? 1, isGone: false };
    }
    const isOnlyOne = (lines: string[]) => lines.filter((text) => text === found.text).length === 1;
    return isOnlyOne(old) && isOnlyOne(now)
      ? { line: now.indexOf(found.text) + 1, isGone: false }
      : { line: Math.max(1, Math.min(found.number, now.length)), isGone: true };
  };
}
