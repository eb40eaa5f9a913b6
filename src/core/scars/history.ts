// The scars of all working trees. `git worktree remove` deletes a working tree's records, so each has a copy.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { commonDirOf, linkedGitDirs } from "../git/checkout";
import type { Repository } from "../git/repository";
import { statePath } from "../git/state";
import { withLock } from "../storage/lock";
import { writeAtomically } from "../storage/write";
import { isUnwritable } from "../system/error";
import { listIfPresent, removeIfPresent, statsAt } from "../system/files";
import { readRecords, recordsPath, recordsStore, recordsStoreAt, type ScarRecord } from "./records";

const MAX_COPIES = 500;
const COPY_NAME = /^\d+-(.*)\.json$/s;

export interface ProjectRecord extends ScarRecord {
  /** Git's name for the linked working tree that the scar was left in. */
  worktree?: string;
}

/** Oldest first. A scar whose working tree is gone counts as resolved. */
export function readProjectRecords({ gitDir, commonDir }: Repository): ProjectRecord[] {
  const linked = linkedGitDirs(commonDir);
  // Damage in another working tree is reported there.
  const present = [commonDir, ...linked].flatMap((other) => {
    const records = other === gitDir ? readRecords(gitDir) : (recordsStore(other).read()?.scars ?? []);
    return records.map((record) => ({ ...record, worktree: other === commonDir ? undefined : basename(other) }));
  });

  const inUse = new Set(linked.map(copyPath));
  const removed = listCopies(commonDir)
    .filter((path) => !inUse.has(path))
    .flatMap((path) => {
      const worktree = COPY_NAME.exec(basename(path))?.[1];
      const records = recordsStoreAt(path).read()?.scars ?? [];
      return records.map((record): ProjectRecord => ({ ...record, state: "resolved", worktree }));
    });

  // Copying a repository changes its file times, so a working tree may then have a second, older copy.
  const unique = new Map([...removed, ...present].map((record) => [`${record.id} ${record.createdAt}`, record]));
  return [...unique.values()].sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

/** Call it under the lock of the records. If the disk is full, a later listing makes the copy. */
export function copyRecords(gitDir: string): void {
  const commonDir = commonDirOf(gitDir);
  if (commonDir === gitDir) {
    return;
  }
  try {
    writeAtomically(copyPath(gitDir), readFileSync(recordsPath(gitDir)), { private: true });
    listCopies(commonDir)
      .slice(0, -MAX_COPIES)
      .forEach((path) => removeIfPresent(path));
  } catch (error) {
    throwUnlessUnwritable(error);
  }
}

/** Copies the records that are newer than their copy, such as those that version 0.1.0 wrote. */
export async function copyMissedRecords({ commonDir }: Repository): Promise<void> {
  for (const gitDir of linkedGitDirs(commonDir)) {
    if (modifiedAt(recordsPath(gitDir)) > modifiedAt(copyPath(gitDir))) {
      await withLock(recordsPath(gitDir), () => copyRecords(gitDir)).catch(throwUnlessUnwritable);
    }
  }
}

/** A new working tree may get the name of a removed one, so the copy's name also says when git made it. */
function copyPath(gitDir: string): string {
  const madeAt = Math.floor(modifiedAt(join(gitDir, "commondir")));
  return join(copiesFolder(commonDirOf(gitDir)), `${madeAt}-${basename(gitDir)}.json`);
}

/** The oldest working tree's first. */
function listCopies(commonDir: string): string[] {
  const folder = copiesFolder(commonDir);
  const names = listIfPresent(folder).filter((name) => COPY_NAME.test(name));
  return names.sort().map((name) => join(folder, name));
}

function copiesFolder(commonDir: string): string {
  return statePath({ commonDir }, "worktree-scars");
}

function modifiedAt(path: string): number {
  return statsAt(path)?.mtimeMs ?? 0;
}

function throwUnlessUnwritable(error: unknown): void {
  if (!isUnwritable(error)) {
    throw error;
  }
}
