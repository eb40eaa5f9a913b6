import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, statSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { t } from "@vscode/l10n";
import type { Checkout } from "../../git/checkout";
import { ChangedMeanwhile, replaceBytes, type Replacement } from "../../scars";
import { recordsPath } from "../../scars/records";
import { bytesOf, isBehindLink, isSame, readDisk, type Item } from "../../storage/disk";
import { withLock } from "../../storage/lock";
import { keepingLateWrites, requireNoWriter } from "../../storage/user-file";
import { writeAtomically } from "../../storage/write";
import { hasErrno, KanzakiError } from "../../system/error";
import { statsAt } from "../../system/files";
import { removeTree } from "../../system/remove-tree";

/** Replaces `expected` with `next`, under the same lock as scars. Returns false if `expected` was not there. */
export function replaceOnDisk(checkout: Checkout, path: string, expected: Item, next: Item): Promise<boolean> {
  const { root, gitDir } = checkout;
  const absolute = join(root, path);
  const isExpected = () => isSame(readDisk(root, path, bytesOf(expected).length), expected);
  return withLock(recordsPath(gitDir), async () => {
    if (expected.kind === "file" && next.kind === "file") {
      const isReplaced = await rewrite(checkout, { path, before: expected.bytes, after: next.bytes });
      if (isReplaced && next.mode !== expected.mode) {
        chmodSync(absolute, next.mode);
      }
      return isReplaced;
    }

    if (expected.kind === "file") {
      requireNoWriter(absolute);
    }
    if (!isExpected()) {
      return false;
    }
    if (expected.kind === "absent") {
      makeRoom(root, path);
    } else if (expected.kind === "symlink") {
      unlinkSync(absolute);
    } else if (!(await keepingLateWrites(absolute, expected.bytes, () => unlinkSync(absolute)))) {
      return false;
    }
    create(absolute, next);
    return true;
  });
}

/** Never overwrites. Returns false if there is no file to move. */
export function moveOnDisk({ root, gitDir }: Checkout, from: string, to: string): Promise<boolean> {
  return withLock(recordsPath(gitDir), () => {
    if (isBehindLink(root, from) || !statsAt(join(root, from))?.isFile()) {
      return false;
    }
    makeRoom(root, to);
    renameSync(join(root, from), join(root, to));
    return true;
  });
}

async function rewrite(checkout: Checkout, replacement: Replacement): Promise<boolean> {
  try {
    await replaceBytes(checkout, replacement);
    return true;
  } catch (error) {
    if (error instanceof ChangedMeanwhile) {
      return false;
    }
    throw error;
  }
}

function create(absolute: string, item: Item): void {
  if (item.kind === "symlink") {
    symlinkSync(item.bytes, absolute);
  } else if (item.kind === "file") {
    const beforeRename = () => {
      if (existsSync(absolute)) {
        throw new ChangedMeanwhile(absolute);
      }
    };
    writeAtomically(absolute, item.bytes, { mode: item.obeysUmask ? undefined : item.mode, beforeRename });
    if (item.obeysUmask && item.mode & 0o100) {
      chmodSync(absolute, executable(statSync(absolute).mode));
    }
  }
}

/** Adds permission to execute wherever there is permission to read. */
export function executable(mode: number): number {
  return mode | ((mode & 0o444) >> 2);
}

function makeRoom(root: string, path: string): void {
  const absolute = join(root, path);
  if (isBehindLink(root, path) || !isVacant(absolute)) {
    throw new KanzakiError(
      "unsafe-path",
      t`${path} cannot be put back, because a folder, file or link is in its way. Revert or move that first.`,
    );
  }
  removeTree(absolute);
  mkdirSync(dirname(absolute), { recursive: true });
}

/** Whether the path is missing, or has only empty folders. */
function isVacant(absolute: string): boolean {
  try {
    const children = readdirSync(absolute, { withFileTypes: true });
    return children.every((child) => child.isDirectory() && isVacant(join(absolute, child.name)));
  } catch (error) {
    return hasErrno(error, "ENOENT");
  }
}
