import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { t } from "@vscode/l10n";
import type { Checkout } from "../git/checkout";
import { hasErrno, KanzakiError } from "../system/error";
import { readBytes } from "./source";

/** A file's bytes as they were read, and as they are to be. */
export interface Replacement {
  path: string;
  before: Buffer;
  after: Buffer;
}

/** Not for a file that is read-only, or that has a second name, which would keep the old content. */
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

/** Call it under the lock of the records. Its draft is in the git directory, where nobody takes it for a change. */
export function replaceBytes({ root, gitDir }: Checkout, replacement: Replacement): void {
  const absolute = join(root, replacement.path);
  try {
    replaceThrough(join(gitDir, "kanzaki", "draft"), root, replacement);
  } catch (error) {
    if (!hasErrno(error, "EXDEV")) {
      throw "syscall" in (error as Error) ? Object.assign(error as Error, { path: absolute }) : error;
    }
    // The git directory is on another disk.
    replaceThrough(join(dirname(absolute), ".kizu-draft"), root, replacement);
  }
}

/** Unlike `writeAtomically`, it looks at the file again just before the rename: an agent may be writing to it. */
function replaceThrough(draft: string, root: string, { path, before, after }: Replacement): void {
  const absolute = join(root, path);
  const { mode, uid, gid, atime, mtimeMs } = fs.lstatSync(absolute);
  fs.rmSync(draft, { force: true });
  try {
    fs.writeFileSync(draft, after, { flag: "wx", mode: 0o600, flush: true });
    const written = fs.statSync(draft);
    if (written.uid !== uid || written.gid !== gid) {
      keepOwner(draft, uid, gid);
    }
    if (written.mode !== mode) {
      fs.chmodSync(draft, mode);
    }
    // An agent notices an outside edit by a later time, and would otherwise write over the scar.
    if (written.mtimeMs < mtimeMs + 1) {
      fs.utimesSync(draft, atime, new Date(mtimeMs + 2));
    }

    const current = readBytes(root, path);
    if (typeof current === "string" || !current.equals(before)) {
      throw new ChangedMeanwhile(path);
    }
    fs.renameSync(draft, absolute);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Only root may give a file away. Anyone else becomes its owner, as with a checkout. */
function keepOwner(draft: string, uid: number, gid: number): void {
  try {
    fs.chownSync(draft, process.getuid?.() === 0 ? uid : -1, gid);
  } catch (error) {
    if (!hasErrno(error, "EPERM", "EINVAL")) {
      throw error;
    }
  }
}
