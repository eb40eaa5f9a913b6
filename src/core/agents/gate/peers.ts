// The other gated sessions in this repository, in any of its worktrees.
import type { Checkout } from "../../git/checkout";
import { statsAt } from "../../system/files";
import { removeTree } from "../../system/remove-tree";
import { ACTIVE_MS, type Session } from "../hooks/session";
import { readActivity, type Activity, type TimeRange } from "./activity";
import { hasExited } from "./agent-process";
import { gatePath, otherSessions } from "./folder";
import { readTurn, type Turn } from "./state";

const KEPT_MS = 7 * 24 * 60 * 60_000;
const MAX_FINISHED = 20;

export interface Peer {
  session: Session;
  turn: Turn;
  activity: Activity[];
}

export function readPeers(session: Session): Peer[] {
  return otherSessions(session).flatMap((other) => {
    const turn = readTurn(other);
    return turn ? { session: other, turn, activity: readActivity(other) } : [];
  });
}

/** Deletes the state of sessions that are a week old, and of all but the latest finished ones. */
export function prunePeers(session: Session): void {
  const sessions = otherSessions(session)
    .map((other) => ({ other, age: Date.now() - (statsAt(gatePath(other))?.mtimeMs ?? 0) }))
    .sort((a, b) => a.age - b.age);
  for (const [index, { other, age }] of sessions.entries()) {
    if (age > KEPT_MS || (index >= MAX_FINISHED && age > ACTIVE_MS && !readTurn(other)?.isOpen)) {
      removeTree(gatePath(other));
    }
  }
}

/** When other agents had turns in this working tree. Their own gates review what was written then. */
export function turnTimesIn(peers: Peer[], root: string): TimeRange[] {
  return peers
    .filter(({ turn }) => turn.roots.includes(root))
    .flatMap((peer) => peer.turn.times.map(({ start, end = lastActive(peer) + ACTIVE_MS }) => ({ start, end })));
}

export function lastActive({ turn, activity }: Peer): number {
  return Math.max(activity.at(-1)?.time ?? 0, turn.times.at(-1)?.start ?? 0);
}

/** It has ended, crashed, or been silent for long. */
export async function isGone(peer: Peer): Promise<boolean> {
  return peer.activity.at(-1)?.kind === "end" || Date.now() - lastActive(peer) > ACTIVE_MS || hasExited(peer.session);
}

/** What the user was told at the latest stop in this working tree. It is empty if there was nothing to say. */
export function latestReport(checkout: Checkout): string | undefined {
  const reports = readPeers({ ...checkout, id: "none" }).flatMap(({ turn }) =>
    turn.roots.includes(checkout.root) ? (turn.report ?? []) : [],
  );
  return reports.sort((a, b) => b.time - a.time)[0]?.text;
}
