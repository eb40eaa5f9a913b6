import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readFileSync, realpathSync, unlinkSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { t } from "@vscode/l10n";
import { hasErrno, KanzakiError, withErrorPath } from "./error";
import { isSecretPath } from "./secrets";

export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (hasErrno(error, "ENOENT", "ENOTDIR")) {
      return undefined;
    }
    throw error;
  }
}

/** Looks first, since building the error for a missing file takes far longer, and hooks meet several. */
function ifPresent<Value>(path: string, use: (path: string) => Value): Value | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }) && use(path));
}

export function readIfPresent(path: string): Buffer | undefined {
  return withErrorPath(path, () => ifPresent(path, () => readFileSync(path)));
}

/** For a file or a link. `removeTree` takes folders too. */
export function removeIfPresent(path: string): void {
  ifPresent(path, unlinkSync);
}

/** Keeps the BOM and line ends. Refuses another encoding, which an edit would damage. `name` is for that message. */
export function readUtf8ToEdit(path: string, name = path): string | undefined {
  const bytes = readIfPresent(path);
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) {
    throw new KanzakiError(
      "bad-input",
      t`${name} is in another encoding than UTF-8, so it cannot be edited. Save it as UTF-8.`,
    );
  }
  return bytes?.toString();
}

export function listIfPresent(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** Nothing for a path that is missing or unreadable, so that one such path does not stop a listing. */
export function statsAt(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute);
  } catch {
    return undefined;
  }
}

/** Outermost first, without the root. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Each folder once. */
export function foldersAboveAll(paths: string[]): string[] {
  const parents = new Set(paths.map((path) => path.slice(0, path.lastIndexOf("/") + 1)));
  return [...new Set([...parents].flatMap(foldersAbove))];
}

/** `path` as git would name it from `root`. */
export function pathFrom(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/");
}

export function isOutside(pathFromRoot: string): boolean {
  return /^\.\.(\/|$)/.test(pathFromRoot) || isAbsolute(pathFromRoot);
}

/** Follows every link in a path whose last parts may not exist yet. */
export function realPath(path: string): string {
  const parent = dirname(path);
  return (
    ifPresent(path, () => realpathSync.native(path)) ??
    (parent === path ? path : join(realPath(parent), basename(path)))
  );
}

/** Resolves a path named by the repository, and refuses one that leads outside it, into `.git` or to a secret file. */
export function confine(root: string, path: string): string {
  const real = realPath(resolve(root, path));
  const inside = pathFrom(root, real);
  if (isOutside(inside) || /(^|\/)\.git(\/|$)/i.test(inside) || isSecretPath(inside)) {
    throw new KanzakiError(
      "unsafe-path",
      t`${path} leads outside the repository or to a secret file, so it was not opened. Use an ordinary file in the repository.`,
    );
  }
  return real;
}
