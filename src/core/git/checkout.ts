// Agent hooks load this after every edit, so it starts no git process unless it is asked to.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Project, Repository } from "./repository";

/** A `Repository` is one too. */
export interface Checkout {
  root: string;
  gitDir: string;
}

/** The working tree around a path that has no links in it. */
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

/** For the few things that only git can tell about a checkout. */
export async function projectOf(checkout: Checkout | Repository): Promise<Project> {
  return "git" in checkout
    ? { root: checkout.root, repository: checkout }
    : (await import("./repository")).openProject(checkout.root);
}
