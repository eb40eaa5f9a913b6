import { lstatSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { listIfPresent, unlessMissing } from "./files";
import { retryWhile } from "./retry";

/** Another process may still be adding a file, or on Windows holding one open. */
const WAITS_MS = [100, 200, 300];

/**
 * Removes a file, or a folder with all that it holds. Links are not followed.
 * On Windows, the `rmSync` of Node 23 to 24.13 does nothing, or crashes, when a path is not ASCII.
 */
export function removeTree(path: string): void {
  retryWhile(["EBUSY", "ENOTEMPTY", "EPERM"], WAITS_MS, () => remove(path));
}

function remove(path: string): void {
  unlessMissing(() => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      listIfPresent(path).forEach((name) => remove(join(path, name)));
      rmdirSync(path);
    } else if (stats) {
      unlinkSync(path);
    }
  });
}
