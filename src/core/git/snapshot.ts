// Trees of the working tree, made without touching the user's index, refs or objects.
import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, statSync, unlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isBehindLink } from "../storage/disk";
import { removeIfPresent, statsAt } from "../system/files";
import type { Repository } from "./repository";
import { runGit, runGitForList, type Git } from "./run";

/** The same repository, but new objects go into `folder`, and vanish with it. */
export function withObjectsIn(repository: Repository, folder: string): Repository {
  const { git, commonDir } = repository;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // In quotes, as the path may hold the character that separates a list.
  const alternates = JSON.stringify(join(commonDir, "objects"));
  const env = { ...git.env, GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates };
  return { ...repository, git: { ...git, env } };
}

/**
 * `modified` are the tracked files that differ from the index, or are gone from the disk. `overlooked` are those on disk
 * that git was told not to read, with `--assume-unchanged` or `--skip-worktree`.
 */
export async function listTrackedChanges({ git, root }: Repository) {
  const rows = await runGitForList(git, ["ls-files", "-z", "-v", "--cached", "--modified"]);
  const tagged = (tag: RegExp) => rows.filter((row) => tag.test(row)).map((row) => row.slice(2));
  return { modified: tagged(/^C/), overlooked: tagged(/^[Shs]/).filter((path) => existsSync(join(root, path))) };
}

/** The files of `tree` that the index does not have. */
export function pathsOutsideIndex({ git }: Repository, tree: string): Promise<string[]> {
  return runGitForList(git, ["diff-index", "--cached", "-z", "--name-only", "--diff-filter=D", tree, "--"]);
}

/** The index as a tree, with `paths` as they are on disk. */
export function snapshot(repository: Repository, paths: string[], overlooked: string[]): Promise<string> {
  const { root } = repository;
  // Git refuses a file's path once a folder has taken its place, or a link has taken its folder's.
  const isReplaced = (path: string) =>
    isBehindLink(root, path) || (statsAt(join(root, path))?.isDirectory() && !existsSync(join(root, path, ".git")));
  const replaced = new Set(paths.filter(isReplaced));
  const present = paths.filter((path) => !replaced.has(path));
  return withOwnIndex(repository, async (git, index) => {
    // Start from a copy of the index, so unchanged files are not read. Git needs its time to spot recent writes.
    const original = join(repository.gitDir, "index");
    const stats = statSync(original, { throwIfNoEntry: false });
    if (stats) {
      copyFileSync(original, index);
      utimesSync(index, stats.atime, Math.floor(stats.mtimeMs) / 1000);
    }
    const update = async (files: string[], ...flags: string[]) => {
      if (files.length > 0) {
        await runGit(git, ["update-index", "--no-split-index", ...flags, "-z", "--stdin"], `${files.join("\0")}\0`);
      }
    };
    await update(overlooked, "--no-assume-unchanged");
    await update(overlooked, "--no-skip-worktree");
    await update([...replaced], "--force-remove");
    await update(present, "--add", "--remove", "--replace");
  });
}

/** `tree`, with `paths` as they are in `donor`. */
export async function graft(repository: Repository, tree: string, donor: string, paths: string[]): Promise<string> {
  const wanted = new Set(paths);
  const rows = paths.length > 0 ? await runGitForList(repository.git, ["ls-tree", "-r", "-z", donor]) : [];
  const removals = paths.map((path) => `0 ${"0".repeat(tree.length)}\t${path}`);
  const additions = rows.filter((row) => wanted.has(row.slice(row.indexOf("\t") + 1)));
  return withRows(repository, tree, [...removals, ...additions]);
}

/** `tree`, with these bytes at these paths. */
export async function withContents(repository: Repository, tree: string, files: Map<string, Buffer>): Promise<string> {
  const rows: string[] = [];
  for (const [path, bytes] of files) {
    // Through a file, because standard input takes only text.
    const file = scratchPath(repository, "blob");
    writeFileSync(file, bytes, { mode: 0o600 });
    const stored = runGit(repository.git, ["hash-object", "-w", "--no-filters", file]).finally(() => unlinkSync(file));
    rows.push(`100644 ${(await stored).trim()}\t${path}`);
  }
  return withRows(repository, tree, rows);
}

async function withRows(repository: Repository, tree: string, rows: string[]): Promise<string> {
  return rows.length === 0
    ? tree
    : withOwnIndex(repository, async (git) => {
        await runGit(git, ["read-tree", tree]);
        await runGit(git, ["update-index", "-z", "--index-info"], `${rows.join("\0")}\0`);
      });
}

export function changedPaths({ git }: Repository, from: string, to: string): Promise<string[]> {
  return runGitForList(git, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to, "--"]);
}

/** Among HEAD and its ancestors. Git counts whole seconds, so one from the same second is not before. */
export async function newestCommitBefore({ git }: Repository, time: number): Promise<string | undefined> {
  const before = `--min-age=${Math.floor(time / 1000) - 1}`;
  return (await runGit(git, ["rev-list", "-1", before, "--ignore-missing", "HEAD", "--"])).trim() || undefined;
}

async function withOwnIndex(repository: Repository, fill: (git: Git, index: string) => Promise<void>) {
  const { git } = repository;
  const index = scratchPath(repository, "index");
  const own = { ...git, env: { ...git.env, GIT_INDEX_FILE: index } };
  try {
    await fill(own, index);
    return (await runGit(own, ["write-tree"])).trim();
  } finally {
    removeIfPresent(index);
  }
}

function scratchPath({ git, gitDir }: Repository, name: string): string {
  return join(git.env.GIT_OBJECT_DIRECTORY ?? gitDir, `${name}-${randomUUID()}`);
}
