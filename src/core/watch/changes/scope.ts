import { existsSync } from "node:fs";
import { join } from "node:path";
import { literal } from "../../git/list";
import { foldersAbove, statsAt } from "../../system/files";

/** The files and folders that a refresh looks at, from the root. The empty path is the root itself. */
export type Scope = string[];

export const EVERYTHING: Scope = [""];

/**
 * Past these limits, scan everything. Git tries each path on each tracked file, and Windows limits a command's length.
 */
const MAX_PATHS = 64;
const MAX_CHARACTERS = 8000;

/** The least that must be looked at again after `paths` changed. */
export function scopeOf(root: string, paths: string[]): Scope {
  // Git and the watcher may spell a name differently: macOS decomposes letters, and bytes that are not UTF-8 are lost.
  const isDoubtful = (path: string) => path !== path.normalize() || path.includes("\uFFFD");
  if (paths.length > MAX_PATHS || paths.join("").length > MAX_CHARACTERS || paths.some(isDoubtful)) {
    return EVERYTHING;
  }
  const scope = new Set(paths.map((path) => widen(root, path)));
  return scope.has("") ? EVERYTHING : [...scope];
}

function widen(root: string, path: string): string {
  // Git sees another repository, or a link or file that took a folder's place, as one entry.
  const entry = foldersAbove(path).find((folder) => {
    const isFolder = statsAt(join(root, folder))?.isDirectory();
    return !isFolder || existsSync(join(root, folder, ".git"));
  });
  return entry ?? path.replace(/(^|\/)\.git(ignore$|attributes$|$|\/.*)/s, "");
}

export function isInScope(scope: Scope, path: string): boolean {
  return scope.some((top) => path.startsWith(top) && (top === "" || (path[top.length] ?? "/") === "/"));
}

export function pathspecsOf(scope: Scope): string[] {
  return scope.filter((path) => path !== "").map(literal);
}
