// The working trees that the agent may have written in, and when.
import { join } from "node:path";
import { madeCommit, readReflog } from "../../git/history";
import { listPaths } from "../../git/list";
import type { Repository } from "../../git/repository";
import { listTrackedChanges } from "../../git/snapshot";
import type { Worktree } from "../../git/worktrees";
import { writtenAt } from "../../storage/disk";
import { statsAt } from "../../system/files";
import { commandTimes, editsIn, isMadeWithin, isWithin, rootsIn, type Activity, type TimeRange } from "./activity";
import { turnTimesIn, type Peer } from "./peers";
import type { Turn } from "./state";

/** What the agent did in one working tree. */
export interface Footprint {
  /** When it may have written there. */
  times: TimeRange[];
  edits: ReturnType<typeof editsIn>;
  hasRunCommand: boolean;
  /** The commits that its git commands may have copied lines from. */
  copiedFrom: string[];
  /** Whether a write at this time, with no edit tool, was the agent's. */
  wroteAt(time: number): boolean;
}

/** Those that it runs in, has edited or named, or has made. */
export function rootsToReview(turn: Turn, activity: Activity[], worktrees: Worktree[], since: number): string[] {
  const commands = commandTimes(activity, since);
  const made = worktrees.filter(({ gitDir }) => isWithin(commands, statsAt(join(gitDir, "commondir"))?.ctimeMs ?? 0));
  return [...new Set([...turn.roots, ...[...turn.baselines, ...made].map(({ root }) => root), ...rootsIn(activity)])];
}

/**
 * Where the agent runs, every write is its own, unless only another agent's command can have made it.
 * Elsewhere, only a write during one of its commands is, and only while no other agent has a turn there.
 */
export function footprintIn(root: string, turn: Turn, activity: Activity[], peers: Peer[], since: number): Footprint {
  const commands = commandTimes(activity, since);
  const copiedFrom = activity.flatMap((it) => (it.kind === "copy" && it.root === root ? it.commits : []));
  const facts = { edits: editsIn(activity, root, since), copiedFrom, hasRunCommand: commands.length > 0 };
  if (!turn.roots.includes(root)) {
    const peersTurns = turnTimesIn(peers, root);
    const times = commands.filter(({ start, end }) => !isWithin(peersTurns, start) || !isWithin(peersTurns, end));
    return { ...facts, times, wroteAt: (time) => isWithin(commands, time) && !isWithin(peersTurns, time) };
  }
  const neighbours = peers.filter((peer) => peer.turn.roots.includes(root));
  const peersCommands = neighbours.flatMap((peer) => commandTimes(peer.activity, peer.turn.times.at(-1)?.start ?? 0));
  return {
    times: [...commands, { start: turn.times.at(-1)?.start ?? since, end: Infinity }],
    ...facts,
    wroteAt: (time) => !isWithin(peersCommands, time) || commands.some(({ start }) => start <= time),
  };
}

/** For a worktree that nothing ties to the agent. A script may have written there, or the user at the same time. */
export async function mayHaveWrittenIn(repository: Repository, footprint: Footprint): Promise<boolean> {
  const [{ modified }, untracked, reflog] = await Promise.all([
    listTrackedChanges(repository),
    listPaths(repository, "untracked"),
    readReflog(repository, "HEAD"),
  ]);
  const committed = reflog.filter((it) => madeCommit(it) && isMadeWithin(footprint.times, repository, it));
  return (
    [...modified, ...untracked].some((path) => footprint.wroteAt(writtenAt(join(repository.root, path)))) ||
    (committed.length > 0 && footprint.wroteAt(writtenAt(join(repository.gitDir, "logs", "HEAD"))))
  );
}
