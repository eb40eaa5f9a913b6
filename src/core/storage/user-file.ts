// Changes to the user's own files, which another program may have open.
import * as fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { writeAtomically } from "./write";
import { startsWith } from "./edit-in-place";
import { BeingWritten, writersOf } from "./writers";

const LATE_WRITER_WAITS_MS = [1, 10, 100, 1000];

/** Replaces the file as a whole, unless another program has it open for writing. */
export function writeUserFile(path: string, content: string | Buffer, options: { mode?: number } = {}): void {
  writeAtomically(path, content, { ...options, beforeRename: () => requireNoWriter(path) });
}

export function requireNoWriter(path: string): void {
  if (fs.existsSync(path) && writersOf(path).length > 0) {
    throw new BeingWritten(path);
  }
}

/**
 * Runs `unlink`, which replaces or removes a file that held `before`. A program that opened the file in the last
 * instant writes to the old one, so what it wrote is carried over. False if it wrote over all of it, which then stands.
 */
export async function keepingLateWrites(path: string, before: Buffer, unlink: () => void): Promise<boolean> {
  // Windows replaces no file that is open, be it by us.
  if (process.platform === "win32") {
    unlink();
    return true;
  }
  const old = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW);
  try {
    const stats = fs.fstatSync(old);
    unlink();
    // Only Linux names the writers of a file that has no name.
    for (const wait of process.platform === "linux" ? LATE_WRITER_WAITS_MS : []) {
      if (writersOf(path, stats).length === 0) {
        break;
      }
      await sleep(wait);
    }

    const last = fs.readFileSync(old);
    if (!startsWith(last, before)) {
      writeUserFile(path, last, { mode: stats.mode });
      return false;
    }
    if (last.length > before.length) {
      fs.appendFileSync(path, last.subarray(before.length), { mode: stats.mode });
    }
    return true;
  } finally {
    fs.closeSync(old);
  }
}
