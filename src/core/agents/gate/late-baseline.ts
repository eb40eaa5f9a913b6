// A baseline that is taken after the agent has begun to work must not hide that work.
import { join } from "node:path";
import { readEdits } from "../../edit-log/log";
import { emptyTree, type Repository } from "../../git/repository";
import { changedPaths, graft } from "../../git/snapshot";
import { writtenAt } from "../../storage/disk";
import { commandTimes, editsIn, isWithin, type Activity, type TimeRange } from "./activity";
import { EVERYTHING, uncopiedTest } from "./baseline";
import { readHistory } from "./commits";
import type { Baseline, Turn } from "./state";

/** For a working tree that had no copy at `time`, its last commit from before the agent's stands in. */
export async function baselineFromCommit(
  repository: Repository,
  { baselines }: Turn,
  time: number,
  agentTimes: TimeRange[],
): Promise<Baseline> {
  const { root, parents } = repository;
  const start = { time, head: "", commits: baselines.flatMap((it) => it.commits), dropped: [] };
  const history = await readHistory(repository, start, agentTimes);
  const [head = emptyTreeOf(repository)] = history.basesOf(parents[0]);
  const stashes = baselines.flatMap((it) => it.stashes);
  return { ...start, root, head, tree: head, uncopied: [EVERYTHING], ignored: [], sizes: [], stashes };
}

export function emptyTreeOf({ parents }: Repository): string {
  return emptyTree(parents[0].length === 40 ? "sha1" : "sha256");
}

/** Leaves the files that the agent may have written as the old baseline has them. The rest are `accepted`. */
export async function keepUnreviewed(repository: Repository, old: Baseline, now: Baseline, activity: Activity[]) {
  const { root, gitDir } = repository;
  const commands = commandTimes(activity, old.time);
  // Another agent's edit may hide an earlier write. The review tells the two apart, line by line.
  const edited = new Set([...editsIn(activity, root, old.time), ...readEdits(gitDir, old.time)].map((it) => it.path));
  const mayBeAgents = (path: string) => edited.has(path) || isWithin(commands, writtenAt(join(root, path)));

  const changed = await changedPaths(repository, old.tree, now.tree);
  const kept = changed.filter(mayBeAgents);
  const uncopied = [...now.uncopied, ...kept.filter(uncopiedTest(old))];
  const tree = await graft(repository, now.tree, old.tree, kept);
  // A working tree that had no copy has no list of sizes or ignored files either.
  const { sizes, ignored } = old.uncopied.includes(EVERYTHING) ? now : old;
  return {
    baseline: { ...old, tree, uncopied, sizes, ignored },
    accepted: changed.filter((path) => !mayBeAgents(path)),
  };
}
