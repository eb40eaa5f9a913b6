// Hooks that run at once agree by making empty files, and so need no lock.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasErrno } from "../../system/error";

/** True for exactly one of all the processes that ask. */
export function claim(path: string): boolean {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (hasErrno(error, "EEXIST")) {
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
