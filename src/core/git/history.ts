// Recent commits, and how they came to be in the repository.
import { join } from "node:path";
import { readIfPresent } from "../system/files";
import { splitLines } from "../text/lines";
import { emptyTree, type Repository } from "./repository";
import { runGit, runGitForList } from "./run";

/** Times are in milliseconds, but git counts whole seconds. */
export interface Commit {
  id: string;
  time: number;
  parents: string[];
}

export interface ReflogEntry {
  id: string;
  time: number;
  /** As in "commit (amend): Fix it" or "checkout: moving from a to b". */
  message: string;
}

const MAX_REFLOG_ENTRIES = 1000;

/** Parents come before their children. A revision that does not exist is left out. */
export async function commitsSince({ git }: Repository, time: number, revisions: string[]): Promise<Commit[]> {
  const form = ["--timestamp", "--parents", "--topo-order", "--reverse", "--ignore-missing"];
  const output = await runGit(git, ["rev-list", ...form, `--max-age=${Math.floor(time / 1000)}`, ...revisions, "--"]);
  return splitLines(output).map((line) => {
    const [seconds, id = "", ...parents] = line.split(" ");
    return { id, time: Number(seconds) * 1000, parents };
  });
}

/** Newest first. It is empty for a ref that does not exist. `--remotes` stands for all of those. */
export async function readReflog({ git }: Repository, ref: string): Promise<ReflogEntry[]> {
  const form = ["-z", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "--ignore-missing"];
  const records = await runGitForList(git, ["log", "-g", `-${MAX_REFLOG_ENTRIES}`, ...form, ref, "--"]).catch(() => []);
  return records.map((record) => {
    const [, id = "", seconds, message = ""] = /^(\w+) \S*\{(\d+)\} (.*)/s.exec(record) ?? [];
    return { id, time: Number(seconds) * 1000, message };
  });
}

/** False for an entry that only moved to a commit, as a checkout, a reset and a fast-forward do. */
export function madeCommit({ message }: ReflogEntry): boolean {
  return /^(commit|cherry-pick|revert|am)\b|^[^:]*(\((pick|reword|edit|squash|fixup|continue)\):|: Merge made)/.test(
    message,
  );
}

/** A branch that has the commit, local if there is one. */
export async function branchWith({ git }: Repository, commit: string): Promise<string | undefined> {
  const refs = ["--count=1", "--format=%(refname:short)", "--contains", commit, "refs/heads", "refs/remotes"];
  return (await runGit(git, ["for-each-ref", ...refs])).trim() || undefined;
}

export async function parentsOf({ git }: Repository, commit: string): Promise<string[]> {
  return splitLines(await runGit(git, ["rev-parse", `${commit}^@`]));
}

/** A commit on a branch's own line. A merge stands for all that it brought in. */
export interface MergedCommit {
  id: string;
  /** Its first parent, or the empty tree. */
  base: string;
  /** As in 2027-01-31. */
  date: string;
  subject: string;
}

/**
 * The latest `count` commits that lead to `tip` by first parents, newest first. The oldest commit of a shallow clone
 * looks as if it added every file, so it is left out, and `isCutShort` says so.
 */
export async function mergedCommits({ git, commonDir }: Repository, tip: string, count: number) {
  const form = ["-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %cs %P%n%s"];
  const records = await runGitForList(git, ["log", "--first-parent", `-${count}`, ...form, tip, "--"]);
  const shallow = new Set(splitLines(readIfPresent(join(commonDir, "shallow"))?.toString() ?? ""));
  const listed = records.map((record): MergedCommit => {
    const [, id = "", date = "", parent, subject = ""] = /^(\w+) (\S*) (\w+)?[^\n]*\n(.*)/s.exec(record) ?? [];
    return { id, date, subject, base: parent ?? emptyTree(id.length > 40 ? "sha256" : "sha1") };
  });
  const commits = listed.filter(({ id }) => !shallow.has(id));
  return { commits, isCutShort: commits.length < listed.length };
}
