import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { openProject, type Project, type Repository } from "../../core/git/repository";
import { KanzakiError } from "../../core/system/error";
import { isOutside, pathFrom, realPath } from "../../core/system/files";
import { printable } from "../../core/text/printable";

export async function openRepository(): Promise<Repository> {
  return repositoryOf(await openProject(process.cwd()));
}

export function repositoryOf({ root, repository }: Project): Repository {
  if (!repository) {
    throw new KanzakiError("no-repository", `${root} is not in a git repository. Run kizu in one, or run git init.`);
  }
  return repository;
}

/** Turns a typed path into one from the repository's root. An editor may reach the root itself through a link. */
function pathIn({ root }: Repository, typed: string): string {
  const [given, real] = [resolve(typed), realPath(resolve(typed))];
  // On a file system that ignores case, git still needs the exact spelling.
  const absolute = real.toLowerCase() === given.toLowerCase() ? real : given;
  const path = pathFrom(root, absolute);
  return isOutside(path) ? pathFrom(root, join(realPath(dirname(absolute)), basename(absolute))) : path;
}

/** Reads `path:line`. A column after it, as compilers and grep print, is ignored. */
export function parsePlace(repository: Repository, typed: string): { path: string; line: number } | undefined {
  const [, path, line] = /^(.+?):(\d+)(?::\d+)?:?$/s.exec(typed) ?? [];
  return path ? { path: pathIn(repository, path), line: Number(line) } : undefined;
}

/** Those of `scars` that are in a file or folder. */
export function within<Item extends { path: string }>(repository: Repository, scars: Item[], typed: string): Item[] {
  const path = pathIn(repository, typed);
  const found = scars.filter((scar) => path === "" || `${scar.path}/`.startsWith(`${path}/`));
  if (found.length === 0 && !existsSync(typed)) {
    throw new KanzakiError("bad-input", `Nothing is called ${typed}. See the open scars with kizu scar list.`);
  }
  return found;
}

/** From the current folder, so that it can be clicked or typed back. */
export function showPlace({ root }: Repository, path: string, line: number): string {
  return `${printable(pathFrom(realPath(process.cwd()), join(root, path)))}:${line}`;
}

/** From the current folder if it lies below, and otherwise in full. */
export function showPath(absolute: string): string {
  const path = pathFrom(realPath(process.cwd()), absolute);
  return printable(isOutside(path) ? absolute : path);
}
