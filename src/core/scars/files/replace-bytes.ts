import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { t } from "@vscode/l10n";
import type { Checkout } from "../../git/checkout";
import { editInPlace, recoverInterruptedEdit, startsWith } from "../../storage/edit-in-place";
import type { Replacement } from "../../storage/journal";
import { keepingLateWrites, requireNoWriter } from "../../storage/user-file";
import { writeAtomically } from "../../storage/write";
import { BeingWritten } from "../../storage/writers";
import { hasErrno, KanzakiError } from "../../system/error";
import { replaceBetweenAppends } from "./replace-between-appends";
import { readBytes } from "./text-file";

export type { Replacement };

/** False for a read-only file, and for one with a hard link, whose other name would keep the old content. */
export function isWritable(root: string, path: string): boolean {
  const absolute = join(root, path);
  const { mode, nlink } = fs.lstatSync(absolute);
  try {
    [absolute, dirname(absolute)].forEach((it) => fs.accessSync(it, fs.constants.W_OK));
    return (mode & 0o222) !== 0 && nlink === 1;
  } catch {
    return false;
  }
}

export class ChangedMeanwhile extends KanzakiError {
  constructor(path: string) {
    super("busy", t`${path} changed in the meantime, so it was left as it is. Try again.`);
  }
}

/**
 * Call it under the records' lock. Bytes that were appended since the file was read are kept. A rename is atomic, so
 * the file is edited in place only when another program is writing to it.
 */
export async function replaceBytes(checkout: Checkout, replacement: Replacement): Promise<void> {
  const absolute = join(checkout.root, replacement.path);
  await recoverInterruptedEdit(checkout.gitDir);
  let isReplaced: boolean;
  try {
    requireUnchanged(checkout.root, replacement);
    isReplaced = await keepingLateWrites(absolute, replacement.before, () => replaceByRename(checkout, replacement));
  } catch (error) {
    if (!(error instanceof BeingWritten)) {
      throw error;
    }
    isReplaced = await replaceWhileWritten(checkout, replacement);
  }
  if (!isReplaced) {
    throw new ChangedMeanwhile(replacement.path);
  }
}

async function replaceWhileWritten(checkout: Checkout, replacement: Replacement): Promise<boolean> {
  try {
    return await editInPlace(checkout.gitDir, { ...replacement, path: join(checkout.root, replacement.path) });
  } catch (error) {
    if (!(error instanceof BeingWritten)) {
      throw error;
    }
    await replaceBetweenAppends(checkout, replacement);
    return true;
  }
}

/** The draft goes in the git directory, so that it does not show as a change. */
function replaceByRename({ root, gitDir }: Checkout, replacement: Replacement): void {
  const absolute = join(root, replacement.path);
  const { atime, mtimeMs } = fs.lstatSync(absolute);
  const beforeRename = (draft: string) => {
    // An agent notices an outside edit by a later time, and would otherwise write over the scar.
    if (fs.statSync(draft).mtimeMs < mtimeMs + 1) {
      fs.utimesSync(draft, atime, new Date(mtimeMs + 2));
    }
    requireNoWriter(absolute);
    requireUnchanged(root, replacement);
  };

  try {
    writeAtomically(absolute, replacement.after, { beforeRename, draftBeside: join(gitDir, "kanzaki", "draft") });
  } catch (error) {
    if (!hasErrno(error, "EXDEV")) {
      throw error;
    }
    // The git directory is on another disk.
    writeAtomically(absolute, replacement.after, { beforeRename });
  }
}

function requireUnchanged(root: string, { path, before }: Replacement): void {
  const current = readBytes(root, path);
  if (typeof current === "string" || !startsWith(current, before)) {
    throw new ChangedMeanwhile(path);
  }
  if (current.length > before.length) {
    throw new BeingWritten(path);
  }
}
