// write-file-atomic will not do: on a full disk it puts the part that fitted in place of the file, and reports success.
import { chmodSync, chownSync, lstatSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { hasErrno, withErrorPath } from "../system/error";
import { listIfPresent, realPath, removeIfPresent } from "../system/files";
import { retryWhile } from "../system/retry";

interface WriteOptions {
  /** For the user's eyes only. */
  private?: boolean;
  /** By default, that of the file that it replaces. */
  mode?: number;
  /** False for a file that a power cut may take. */
  fsync?: boolean;
  /** A path on the same disk, next to which the draft is written. By default, the file's own. */
  draftBeside?: string;
  /** The last look before the draft takes the file's place. It throws to leave the file as it is. */
  beforeRename?: (draft: string) => void;
}

/** The file that it is for, and the process that wrote it. */
const DRAFT = /^(.*)\.kanzaki-(\d+)-[0-9a-f]+$/s;
/** Windows refuses to replace a file while a virus scanner, an indexer or another reader has it open. */
const RENAME_WAITS_MS = process.platform === "win32" ? [5, 20, 50, 125, 300, 500] : [];

/** Readers see the old content or the new, never a part. A link is followed, and the file's owner is kept. */
export function writeAtomically(path: string, content: string | Buffer, options: WriteOptions = {}): void {
  withErrorPath(path, () => {
    const target = realPath(path);
    mkdirSync(dirname(target), { recursive: true, mode: options.private ? 0o700 : undefined });
    const old = statSync(target, { throwIfNoEntry: false });
    const mode = options.private ? 0o600 : (options.mode ?? old?.mode);

    const { draftBeside = target } = options;
    removeAbandonedDrafts(draftBeside);
    // Hooks load this after every edit, and `node:crypto` would take a fifth of Node's start.
    const draft = `${draftBeside}.kanzaki-${process.pid}-${Math.random().toString(16).slice(2, 10)}`;
    try {
      writeFileSync(draft, content, { flag: "wx", mode, flush: options.fsync ?? true });
      if (old) {
        // Only root may give a file away. Anyone else becomes its owner, as with a checkout.
        whereSupported(() => chownSync(draft, process.getuid?.() === 0 ? old.uid : -1, old.gid));
      }
      if (mode !== undefined) {
        whereSupported(() => chmodSync(draft, mode));
      }
      options.beforeRename?.(draft);
      retryWhile(["EPERM", "EACCES", "EBUSY"], RENAME_WAITS_MS, () => renameSync(draft, target));
    } catch (error) {
      removeIfPresent(draft);
      throw error;
    }
  });
}

/** For private data that a power cut may take. */
export function writeDisposable(path: string, content: string | Buffer): void {
  writeAtomically(path, content, { private: true, fsync: false });
}

/** Says whether it wrote the file. One that is there is left alone, and so is a link that leads nowhere. */
export function writeIfMissing(path: string, content: string): boolean {
  const isMissing = !lstatSync(path, { throwIfNoEntry: false });
  if (isMissing) {
    writeAtomically(path, content);
  }
  return isMissing;
}

export function removeWithDrafts(path: string): void {
  removeIfPresent(path);
  removeAbandonedDrafts(path);
}

/** A killed process leaves its draft behind, where it could hold a key or be committed. */
function removeAbandonedDrafts(path: string): void {
  for (const name of listIfPresent(dirname(path))) {
    const [, target, writer] = DRAFT.exec(name) ?? [];
    if (target === basename(path) && !isRunning(Number(writer))) {
      removeIfPresent(join(dirname(path), name));
    }
  }
}

function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return !hasErrno(error, "ESRCH");
  }
}

/** Some file systems, such as a memory card's or a container's mount, have no owners or modes. */
function whereSupported(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!hasErrno(error, "EPERM", "EINVAL", "ENOSYS", "ENOTSUP")) {
      throw error;
    }
  }
}
