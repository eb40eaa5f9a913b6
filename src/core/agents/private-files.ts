// The few file operations of a hook. Those in core/system load `node:crypto`, which alone takes a fifth of Node's start.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** Readers see all of it or none. */
export function writePrivately(path: string, content: string | Buffer): void {
  const partial = `${path}.${process.pid}.partial`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(partial, content, { mode: 0o600 });
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    // A failed write names no path.
    throw Object.assign(error as Error, { path });
  }
}

/** True for exactly one of all the processes that ask. */
export function claim(path: string): boolean {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return succeeds(() => writeFileSync(path, "", { flag: "wx", mode: 0o600 }), "EEXIST");
}

export function namesIn(folder: string): string[] {
  let names: string[] = [];
  succeeds(() => (names = readdirSync(folder)), "ENOENT");
  return names.sort();
}

export function succeeds(act: () => unknown, expectedErrno: string): boolean {
  try {
    act();
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === expectedErrno) {
      return false;
    }
    throw error;
  }
}

/** A file name that stands for any text. It must be cheap, and need not be secure. */
export function nameFor(text: string): string {
  let [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    high = Math.imul(high ^ text.charCodeAt(index), 0x01000193);
    low = Math.imul(low ^ (high >>> 7), 0x85ebca6b);
  }
  return `${(high >>> 0).toString(36)}-${(low >>> 0).toString(36)}`;
}
