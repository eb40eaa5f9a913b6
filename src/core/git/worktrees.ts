import { existsSync } from "node:fs";
import { realPath } from "../system/files";
import { commonDirOf, findCheckout, type Checkout } from "./checkout";
import { currentBranch } from "./head";
import type { Repository } from "./repository";
import { runGit, type Git } from "./run";

export interface Worktree extends Checkout {
  /** Its branch, or the start of its commit's id. */
  branch: string;
}

/** The working trees that are on disk, the main one first. This one is among them, unless it was removed. */
export async function listWorktrees(repository: Repository): Promise<Worktree[]> {
  const { root, gitDir, commonDir } = repository;
  // Each is a paragraph, such as "worktree /shop\nHEAD 4f2a…\nbranch refs/heads/main\n".
  const paragraphs = (await runGit(sharedGit(repository), ["worktree", "list", "--porcelain"])).split("\n\n");
  const listed = paragraphs.flatMap((text, index) => {
    const [, path, commit = "", branch] = /^worktree (.+)\nHEAD (\w+)(?:\nbranch refs\/heads\/(.+))?/s.exec(text) ?? [];
    if (path === undefined) {
      return [];
    }
    // Git names the wrong folder for a main working tree whose git directory is elsewhere, as a submodule's is.
    const checkout = index === 0 && gitDir === commonDir ? { root, gitDir } : checkoutAt(realPath(path), commonDir);
    return checkout ? [{ ...checkout, branch: branch?.split("\n")[0] ?? commit.slice(0, 7) }] : [];
  });
  const isListed = listed.some((worktree) => worktree.gitDir === gitDir);
  return isListed || !existsSync(root)
    ? listed
    : [...listed, { root, gitDir, branch: await currentBranch(repository) }];
}

/** The branch of the main working tree or bare repository. Undefined if it is on none. */
export async function mainBranch(repository: Repository): Promise<string | undefined> {
  return (await runGit(sharedGit(repository), ["branch", "--show-current"])).trim() || undefined;
}

/** It goes on working when this working tree is removed. */
function sharedGit({ git, commonDir }: Repository): Git {
  const env = Object.fromEntries(Object.entries(git.env).filter(([name]) => name !== "GIT_WORK_TREE"));
  return { ...git, cwd: commonDir, env: { ...env, GIT_DIR: commonDir } };
}

/** The folder may have been deleted, or used for something else, without telling git. */
function checkoutAt(root: string, commonDir: string): Checkout | undefined {
  const checkout = findCheckout(root);
  return checkout?.root === root && commonDirOf(checkout.gitDir) === commonDir ? checkout : undefined;
}
