// Which agents are in the middle of a turn. Hooks write it after every edit, so this stays light.
import { writeFileSync } from "node:fs";
import type { Checkout } from "../git/checkout";
import { readIfPresent, statsAt } from "../system/files";
import { listSessions, sessionPath, type Session } from "./hooks/session";

/** No hook runs when an agent is interrupted or killed. After this long a silence, it no longer counts as working. */
const SILENCE_MS = 10 * 60_000;

/** `agent` is the id of the agent at work, and nothing once its turn has ended. */
export function recordActivity(session: Session, agent: string | undefined): void {
  try {
    writeFileSync(sessionPath(session, "activity"), agent ?? "", { mode: 0o600 });
  } catch {
    // The session has ended, or the disk is full. Only the list of worktrees reads this.
  }
}

/** The ids of the agents at work in `worktree`. One may edit there, and end its turn in another of `all`. */
export function agentsAtWork(worktree: Checkout, all: Checkout[]): string[] {
  const agents = listSessions(worktree).flatMap((session) => {
    const { agent, time } = readActivity(session);
    const hasStoppedElsewhere = () =>
      all.map((other) => readActivity({ ...other, id: session.id })).some((it) => it.agent === "" && it.time > time);
    return agent && Date.now() - time < SILENCE_MS && !hasStoppedElsewhere() ? agent : [];
  });
  return [...new Set(agents)];
}

function readActivity(session: Session) {
  const path = sessionPath(session, "activity");
  return { agent: readIfPresent(path)?.toString(), time: statsAt(path)?.mtimeMs ?? 0 };
}
