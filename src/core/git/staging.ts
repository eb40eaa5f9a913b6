// Compares single files with the index, and puts them in or takes them out.
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { unlessMissing } from "../system/files";
import { listPaths, literal } from "./list";
import type { Repository } from "./repository";
import { runGit, runGitForList } from "./run";

/** Files that the index does not have as they are on disk. */
export interface Unstaged {
  paths: string[];
  /** What `git add` needs in order to take them. */
  flags: string[];
  /** Git has been told to overlook edits to these, and adds none until it is given `flag`. */
  overlooked: { path: string; flag: string }[];
  /** A hook is reviewing `git commit <path>`, which leaves out what else is staged. */
  isPartialCommit: boolean;
}

/** The id that `git add` would give to the file or link at `path`. Undefined if there is neither. */
export async function blobOnDisk({ git, root }: Repository, path: string): Promise<string | undefined> {
  const stats = unlessMissing(() => lstatSync(join(root, path)));
  if (stats?.isSymbolicLink()) {
    return (await runGit(git, ["hash-object", "--stdin"], readlinkSync(join(root, path)))).trim();
  }
  return stats?.isFile() ? (await runGit(git, ["hash-object", "--", path])).trim() : undefined;
}

/** Those of `paths` that git neither ignores nor leaves to a submodule. */
export async function addablePaths(repository: Repository, paths: string[]): Promise<string[]> {
  return paths.length > 0 ? listPaths(repository, "both", ...paths.map(literal)) : [];
}

export async function describeUnstaged(repository: Repository, paths: string[]): Promise<Unstaged | undefined> {
  if (paths.length === 0) {
    return undefined;
  }
  const distinct = [...new Set(paths)].sort();
  const isIgnored = (await addablePaths(repository, distinct)).length < distinct.length;
  return {
    paths: distinct,
    flags: [...(isIgnored ? ["--force"] : []), ...(await sparseFlags(repository))],
    overlooked: await listOverlooked(repository, distinct),
    isPartialCommit: basename(repository.git.env.GIT_INDEX_FILE ?? "").startsWith("next-index-"),
  };
}

/** Stages each file as it is on disk, or its deletion. */
export async function stage(repository: Repository, paths: string[]): Promise<void> {
  for (const { path, flag } of await listOverlooked(repository, paths)) {
    await runGit(repository.git, ["update-index", flag, "--", path]);
  }
  await runGit(repository.git, ["add", "--force", ...(await sparseFlags(repository)), "--", ...paths.map(literal)]);
}

/** Puts the committed version of each file back in the index. */
export async function unstage({ git }: Repository, paths: string[]): Promise<void> {
  if (paths.length > 0) {
    await runGit(git, ["reset", "--quiet", "--", ...paths.map(literal)]);
  }
}

export async function removeFromIndex({ git }: Repository, paths: string[]): Promise<void> {
  await runGit(git, ["update-index", "--force-remove", "--", ...paths]);
}

/** `ls-files -v` prints "S path" for skip-worktree, and a small letter for assume-unchanged. */
async function listOverlooked({ git }: Repository, paths: string[]): Promise<Unstaged["overlooked"]> {
  const records = await runGitForList(git, ["ls-files", "-z", "-v", "--", ...paths.map(literal)]);
  const marked = (tag: RegExp, flag: string) =>
    records.filter((record) => tag.test(record)).map((record) => ({ path: record.slice(2), flag }));
  return [...marked(/^[a-z]/, "--no-assume-unchanged"), ...marked(/^s/i, "--no-skip-worktree")];
}

/** Since version 2.34, git adds a file outside a sparse checkout only with this flag. Older ones do not know it. */
async function sparseFlags({ git, gitDir }: Repository): Promise<string[]> {
  const version = existsSync(join(gitDir, "info", "sparse-checkout")) ? await runGit(git, ["version"]) : "";
  return version.localeCompare("git version 2.34", "en", { numeric: true }) >= 0 ? ["--sparse"] : [];
}
