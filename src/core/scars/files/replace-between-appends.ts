import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Checkout } from "../../git/checkout";
import { readUnlessLink } from "../../storage/disk";
import { PAUSE_MS, startsWith } from "../../storage/edit-in-place";
import type { Replacement } from "../../storage/journal";
import { writeAtomically } from "../../storage/write";
import { BeingWritten, writersOf } from "../../storage/writers";
import { removeIfPresent } from "../../system/files";

/**
 * For a file that grows without a pause, so that it cannot be cut in place. If its writer opens it for each write, a
 * rename is safe. A writer that keeps it open may be hidden from us, so the old file comes back if that one still grows.
 */
export async function replaceBetweenAppends({ root, gitDir }: Checkout, { path, before, after }: Replacement) {
  const absolute = join(root, path);
  const old = join(gitDir, "kanzaki", "replaced");
  // One look may catch a writer in the instant of its write.
  const isKeptOpen = writersOf(absolute).length > 0 && writersOf(absolute).length > 0;
  if (isKeptOpen || !tryLink(absolute, old)) {
    throw new BeingWritten(absolute);
  }

  let seen = before;
  const beforeRename = (draft: string) => {
    seen = readUnlessLink(absolute);
    if (!startsWith(seen, before)) {
      throw new BeingWritten(absolute);
    }
    fs.appendFileSync(draft, seen.subarray(before.length));
  };
  try {
    writeAtomically(absolute, after, { beforeRename, draftBeside: old });
    await sleep(PAUSE_MS);
    const late = fs.readFileSync(old).subarray(seen.length);
    const hasNewFileGrown = fs.statSync(absolute).size !== after.length + seen.length - before.length;
    if (late.length > 0 && !hasNewFileGrown) {
      fs.renameSync(old, absolute);
      throw new BeingWritten(absolute);
    }
    fs.appendFileSync(absolute, late);
  } finally {
    removeIfPresent(old);
  }
}

/** False if the git directory is on another disk, or the disk has no hard links. */
function tryLink(path: string, link: string): boolean {
  try {
    removeIfPresent(link);
    fs.linkSync(path, link);
    return true;
  } catch {
    return false;
  }
}
