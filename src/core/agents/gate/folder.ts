// Every hook asks whether the gate is in use, so this imports nothing heavy.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { commonDirOf } from "../../git/checkout";
import { statePath } from "../../git/state";
import { listIfPresent } from "../../system/files";
import type { Session } from "../hooks/session";

/** The worktrees share this folder, since an agent may move between them, or remove one. */
export function gatePath({ gitDir, id }: Session, ...names: string[]): string {
  return join(statePath({ commonDir: commonDirOf(gitDir) }, "gate"), id, ...names);
}

/** Those of any worktree that have used the gate. */
export function otherSessions(session: Session): Session[] {
  const ids = listIfPresent(dirname(gatePath(session))).filter((id) => id !== session.id);
  return ids.map((id) => ({ ...session, id }));
}

export function hasGateState(session: Session): boolean {
  return existsSync(gatePath(session, "work"));
}
