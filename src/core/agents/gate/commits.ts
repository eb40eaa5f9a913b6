// Tells the commits that the agent made from those that it only pulled, merged or checked out.
import { basename } from "node:path";
import { linkedGitDirs } from "../../git/checkout";
import { commitsSince, madeCommit, readReflog, type Commit } from "../../git/history";
import type { Repository } from "../../git/repository";
import { isMadeWithin, type TimeRange } from "./activity";
import type { Baseline } from "./state";

/** Each one costs a diff. */
const MAX_VISITED = 6;
const MAX_DROPPED = 50;

export interface CommitHistory {
  /** The nearest commits at or below `tip` that hold none of the agent's work. */
  basesOf(tip: string): string[];
  /** Other such commits that were checked out. A rebase copies lines from one. */
  visited: string[];
  /** The agent's latest commit on each line of work that is not checked out. */
  tips: string[];
  dropped: Baseline["dropped"];
}

type Since = Pick<Baseline, "time" | "head" | "commits" | "dropped">;

/** `agentTimes` is when the agent may have run git. */
export async function readHistory(
  repository: Repository,
  baseline: Since,
  agentTimes: TimeRange[],
): Promise<CommitHistory> {
  const second = Math.floor(baseline.time / 1000) * 1000;
  const since = Math.min(second, ...baseline.dropped.map(({ time }) => time));
  const checkedOut = ["HEAD", "MERGE_HEAD"];
  const [wholeReflog, reachable] = await Promise.all([
    readReflog(repository, "HEAD"),
    commitsSince(repository, since, [...checkedOut, "--branches", "--remotes", "--tags"]),
  ]);
  const reflog = wholeReflog.filter(({ time }) => time >= second);
  const made = reflog.filter((it) => madeCommit(it) && !baseline.commits.includes(it.id));
  const moves = reflog.filter((it) => !madeCommit(it) && (it.id !== baseline.head || it.message.startsWith("reset")));
  const hasNew =
    made.length + baseline.dropped.length > 0 || reachable.some(({ id }) => !baseline.commits.includes(id));
  const [onHead = [], local = [], moved = [], madeElsewhere = new Set()] = hasNew
    ? await Promise.all([
        commitsSince(repository, since, checkedOut),
        unfetchedCommits(repository, since, [...checkedOut, "--branches"]),
        commitsSince(repository, since, ["HEAD", ...idsOf(moves)]),
        madeInOtherWorktrees(repository),
      ])
    : [];

  // No worktree's reflog has these, as when the worktree that made them has been removed.
  const unexplained = local.filter(
    (it) => isMadeWithin(agentTimes, repository, it) && !madeElsewhere.has(it.id) && !baseline.commits.includes(it.id),
  );
  const own = idsOf([...made, ...unexplained, ...baseline.dropped]);

  // Each of these holds some of the agent's work: it is one of its commits, or comes after one.
  const touched = new Map<string, Commit>();
  for (const commit of [...reachable, ...moved]) {
    if (own.has(commit.id) || commit.parents.some((parent) => touched.has(parent))) {
      touched.set(commit.id, commit);
    }
  }
  const ancestorsOf = (starts: string[]) => {
    const found = new Set(starts);
    found.forEach((id) => touched.get(id)?.parents.forEach((parent) => found.add(parent)));
    return [...found];
  };

  const [reachableIds, headIds, droppedIds] = [idsOf(reachable), idsOf(onHead), idsOf(baseline.dropped)];
  const away = reachable.filter(
    (it) =>
      own.has(it.id) && !headIds.has(it.id) && (droppedIds.has(it.id) || isMadeWithin(agentTimes, repository, it)),
  );
  const covered = new Set(ancestorsOf(away.flatMap(({ parents }) => parents)));
  return {
    basesOf: (tip) => ancestorsOf([tip]).filter((id) => !touched.has(id)),
    visited: [...idsOf(moves)].filter((id) => !touched.has(id)).slice(0, MAX_VISITED),
    tips: away.map(({ id }) => id).filter((id) => !covered.has(id)),
    dropped: [...made, ...baseline.dropped]
      .filter(({ id }) => !reachableIds.has(id))
      .slice(0, MAX_DROPPED)
      .map(({ id, time }) => ({ id, time })),
  };
}

/** The commits that began in this repository, even if they have been pushed since. */
async function unfetchedCommits(repository: Repository, since: number, revisions: string[]): Promise<Commit[]> {
  const updates = (await readReflog(repository, "--remotes")).filter(({ time }) => time >= since);
  const pushed = idsOf(updates.filter(({ message }) => message === "update by push"));
  const fetched = [...idsOf(updates)].filter((id) => !pushed.has(id));
  return commitsSince(repository, since, [...revisions, ...pushed, "--not", "FETCH_HEAD", ...fetched]);
}

async function madeInOtherWorktrees(repository: Repository): Promise<Set<string>> {
  const { gitDir, commonDir } = repository;
  const heads = [commonDir, ...linkedGitDirs(commonDir)]
    .filter((other) => other !== gitDir)
    .map((other) => (other === commonDir ? "main-worktree/HEAD" : `worktrees/${basename(other)}/HEAD`));
  const reflogs = await Promise.all(heads.map((head) => readReflog(repository, head)));
  return idsOf(reflogs.flat().filter(madeCommit));
}

function idsOf(commits: { id: string }[]): Set<string> {
  return new Set(commits.map(({ id }) => id));
}
