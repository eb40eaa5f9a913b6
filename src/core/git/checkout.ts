// Agent hooks load this after every edit, so it starts no git process unless it is asked to.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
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

/** Opens the repository, for the few things that only git can tell. */
export async function projectOf(checkout: Checkout | Repository): Promise<Project> {
  return "git" in checkout
    ? { root: checkout.root, repository: checkout }
    : (await import("./repository")).openProject(checkout.root);
}
