// Agent hooks load this after every edit, so it starts no git process unless it is asked to.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { listIfPresent, readIfPresent } from "../system/files";
import type { Project, Repository } from "./repository";

/** A working tree that is known without running git. A `Repository` is one too. */
export interface Checkout {
  root: string;
  gitDir: string;
}

/** The working tree that contains `folder`, which must be a real path. */
export function findCheckout(folder: string): Checkout | undefined {
  const dotGit = join(folder, ".git");
  if (existsSync(dotGit)) {
    const pointer = statSync(dotGit).isFile() ? /^gitdir: (.+)/.exec(readFileSync(dotGit, "utf8"))?.[1] : undefined;
    const gitDir = resolve(folder, pointer ?? ".git");
    if (existsSync(join(gitDir, "HEAD"))) {
      return { root: folder, gitDir: realpathSync.native(gitDir) };
    }
  }
  return dirname(folder) === folder ? undefined : findCheckout(dirname(folder));
}

/** The git directory that a working tree shares with the others. It is the main working tree's own. */
export function commonDirOf(gitDir: string): string {
  return resolve(gitDir, readIfPresent(join(gitDir, "commondir"))?.toString().trim() ?? "");
}

/** The git directories of the working trees that `git worktree add` made. */
export function linkedGitDirs(commonDir: string): string[] {
  const gitDirs = listIfPresent(join(commonDir, "worktrees")).map((name) => join(commonDir, "worktrees", name));
  return gitDirs.filter((gitDir) => existsSync(join(gitDir, "commondir")));
}

/** Opens the repository, for the few things that only git can tell. */
export async function projectOf(checkout: Checkout | Repository): Promise<Project> {
  return "git" in checkout
    ? { root: checkout.root, repository: checkout }
    : (await import("./repository")).openProject(checkout.root);
}
