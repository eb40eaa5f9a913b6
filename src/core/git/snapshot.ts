// Trees of the working tree, made without touching the user's index, refs or objects.
import { randomUUID } from "node:crypto";
import { existsSync, cpSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isSecretPath } from "../system/secrets";
import { MAX_FILE_BYTES } from "./content/read";
import { literal } from "./list";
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
 * The files on disk as a tree. Ignored ones are left out, unless they are under `forced` or in the tree `earlier`.
 * Secret files and huge ones are never copied: they count as they are in the index.
 */
export function snapshot(repository: Repository, forced: string[], earlier?: string): Promise<string> {
  const { root, gitDir } = repository;
  return withOwnIndex(repository, async (git, index) => {
    // Start from a copy of the index, so unchanged files are not read. Git needs its time to spot recent writes.
    if (existsSync(join(gitDir, "index"))) {
      cpSync(join(gitDir, "index"), index, { preserveTimestamps: true });
    }
    const list = (...args: string[]) => runGitForList(git, ["ls-files", "-z", ...args]);
    const lists = await Promise.all([
      list("--modified", "--others", "--exclude-standard"),
      forced.length > 0 ? list("--others", "--", ...forced.map(literal)) : [],
      earlier
        ? runGitForList(git, ["diff-index", "--cached", "-z", "--name-only", "--diff-filter=D", earlier, "--"])
        : [],
    ]);
    const isCopied = (path: string) =>
      !path.endsWith("/") && !isSecretPath(path) && sizeOf(join(root, path)) <= MAX_FILE_BYTES;
    const paths = [...new Set(lists.flat())].filter(isCopied);
    if (paths.length > 0) {
      const update = ["update-index", "--no-split-index", "--add", "--remove", "--replace", "-z", "--stdin"];
      await runGit(git, update, `${paths.join("\0")}\0`);
    }
  });
}

/** `tree`, with `paths` as they are in `donor`. */
export async function graft(repository: Repository, tree: string, donor: string, paths: string[]): Promise<string> {
  if (paths.length === 0) {
    return tree;
  }
  const wanted = new Set(paths);
  const rows = await runGitForList(repository.git, ["ls-tree", "-r", "-z", donor]);
  const removals = paths.map((path) => `0 ${"0".repeat(tree.length)}\t${path}`);
  const additions = rows.filter((row) => wanted.has(row.slice(row.indexOf("\t") + 1)));
  return withOwnIndex(repository, async (git) => {
    await runGit(git, ["read-tree", tree]);
    await runGit(git, ["update-index", "-z", "--index-info"], `${[...removals, ...additions].join("\0")}\0`);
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

async function withOwnIndex({ git, gitDir }: Repository, fill: (git: Git, index: string) => Promise<void>) {
  const index = join(git.env.GIT_OBJECT_DIRECTORY ?? gitDir, `index-${randomUUID()}`);
  const own = { ...git, env: { ...git.env, GIT_INDEX_FILE: index } };
  try {
    await fill(own, index);
    return (await runGit(own, ["write-tree"])).trim();
  } finally {
    rmSync(index, { force: true });
  }
}

function sizeOf(path: string): number {
  return existsSync(path) ? lstatSync(path).size : 0;
}
