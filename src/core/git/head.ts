import { diff } from "./diff";
import type { Entry } from "./entry";
import { listPaths, literal } from "./list";
import type { Repository } from "./repository";
import { runGit, runGitForList } from "./run";

/** The branch's name, or the commit when HEAD is detached. */
export async function currentBranch({ git, parents }: Repository): Promise<string> {
  return (await runGit(git, ["branch", "--show-current"])).trim() || parents[0];
}

/** One file as it relates to the last commit, changed or not. Undefined when git ignores it. */
export async function entryAgainstHead(repository: Repository, path: string): Promise<Entry | undefined> {
  const { git, parents } = repository;
  const pathspec = literal(path);
  const [record = ""] = await runGitForList(git, ["ls-tree", "-z", parents[0], "--", pathspec]);
  const before = /^\d+ blob (\w+)/.exec(record)?.[1];
  if (before) {
    return { path, status: "modified", kind: "file", before };
  }
  if ((await listPaths(repository, "untracked", pathspec)).length > 0) {
    return { path, status: "added", kind: "file" };
  }
  // Only the whole staged change tells a new file from a renamed one.
  const isStaged = (await listPaths(repository, "tracked", pathspec)).length > 0;
  const staged = isStaged ? await diff(git, parents[0], "index") : [];
  return (
    staged.find((entry) => entry.path === path) ?? (isStaged ? { path, status: "added", kind: "file" } : undefined)
  );
}

/** Oldest first. A range of trees, which the gate reviews, has none. */
export async function commitMessages({ git }: Repository, range: string): Promise<string[]> {
  const args = ["log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%B", range, "--"];
  return runGitForList(git, args).catch(() => []);
}
