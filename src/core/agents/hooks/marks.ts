// A mark is an empty file. Hooks that run at the same time use marks in place of a lock.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasErrno } from "../../system/error";

/** Creates the mark. Returns true in only one of the processes that try. */
export function markOnce(path: string): boolean {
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

/** A short hash that is safe as a file name. It must be cheap, and need not be secure. */
export function fileNameFor(text: string): string {
  let [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    high = Math.imul(high ^ text.charCodeAt(index), 0x01000193);
    low = Math.imul(low ^ (high >>> 7), 0x85ebca6b);
  }
  return `${(high >>> 0).toString(36)}-${(low >>> 0).toString(36)}`;
}
