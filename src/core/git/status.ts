import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository";
import { runGit, runGitForList } from "./run";

export interface Status {
  /** Undefined when HEAD is on no branch. */
  branch: string | undefined;
  /** A rebase detaches HEAD for a while, which is not a switch of branch. */
  isRebasing: boolean;
  /** A repository inside this one ends in a slash. */
  untracked: string[];
  /** A folder ends in a slash, and is listed only when a pattern matches it and git tracks nothing in it. */
  ignored: string[];
}

const FORM = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all"];
const LISTS = ["--untracked-files=all", "--ignored=matching"];

/** What a diff leaves out, from one process. */
export async function readStatus({ git, gitDir }: Repository, pathspecs: string[]): Promise<Status> {
  const isRebasing = () => ["rebase-merge", "rebase-apply"].some((name) => existsSync(join(gitDir, name)));
  const wasRebasing = isRebasing();
  const records = await runGitForList(git, ["status", ...FORM, ...LISTS, "--", ...pathspecs]);
  const valuesOf = (tag: string) =>
    records.filter((record) => record.startsWith(tag)).map((record) => record.slice(tag.length));
  return {
    branch: valuesOf("# branch.head ").find((name) => name !== "(detached)"),
    isRebasing: wasRebasing || isRebasing(),
    untracked: valuesOf("? "),
    ignored: valuesOf("! "),
  };
}

/** The commit that HEAD is on now, or the empty tree before the first one. */
export async function readHead({ git }: Repository): Promise<{ id: string; isCommit: boolean; branch?: string }> {
  const [commit, branch] = await Promise.all([
    runGit(git, ["rev-parse", "--revs-only", "HEAD"]),
    runGit(git, ["branch", "--show-current"]),
  ]);
  // Git for Windows knows /dev/null too.
  const id = commit || (await runGit(git, ["hash-object", "-t", "tree", "/dev/null"]));
  return { id: id.trim(), isCommit: commit !== "", branch: branch.trim() || undefined };
}

/** Where HEAD left `base`. During a merge, the other side counts as merged. Undefined if git finds no such commit. */
export async function findForkPoint({ git, gitDir }: Repository, base: string): Promise<string | undefined> {
  const heads = existsSync(join(gitDir, "MERGE_HEAD")) ? ["HEAD", "MERGE_HEAD"] : ["HEAD"];
  return (await runGit(git, ["merge-base", "--", base, ...heads]).catch(() => undefined))?.trim();
}

/** The local and remote branches besides HEAD's. The usual bases come first, and then the latest. */
export async function listBranches({ git }: Repository): Promise<string[]> {
  const format = "--format=%(HEAD)%(if)%(symref)%(then)%(else)%(refname:short)%(end)";
  const rows = await runGit(git, ["for-each-ref", "--sort=-committerdate", format, "refs/heads", "refs/remotes"]);
  const rank = (name: string) => ["origin/master", "origin/main", "master", "main"].indexOf(name);
  return [...rows.matchAll(/^ (.+)$/gm)].map(([, name = ""]) => name).sort((a, b) => rank(b) - rank(a));
}

const BRANCH_LEFT = /^\w+ (?:checkout: moving from|Branch: renamed) (?:refs\/heads\/)?(\S+) to /;

/** Whether each switch since HEAD was on `branch` has kept the commit, as `git checkout -b` does. Undefined is no branch. */
export async function hasStayedInPlace({ git }: Repository, branch: string | undefined): Promise<boolean> {
  // Newest first, as in "<commit> checkout: moving from main to task". There is no log before the first commit.
  const args = ["reflog", "show", "--no-show-signature", "--max-count=200", "--format=%H %gs", "HEAD", "--"];
  const entries = (await runGit(git, args).catch(() => "")).split("\n");
  const commitAt = (index: number) => entries[index]?.split(" ")[0];
  for (const [index, entry] of entries.entries()) {
    const left = BRANCH_LEFT.exec(entry)?.[1];
    if (left !== undefined && commitAt(index) !== commitAt(index + 1)) {
      return false;
    }
    if (left === (branch ?? commitAt(index))) {
      return true;
    }
  }
  return false;
}

export async function hasObject({ git }: Repository, id: string): Promise<boolean> {
  return !(await runGit(git, ["cat-file", "--batch-check"], `${id}\n`)).includes("missing");
}
