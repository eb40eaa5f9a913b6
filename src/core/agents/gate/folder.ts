// Every hook asks whether the gate is in use, so this imports nothing heavy.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { commonDirOf } from "../../git/checkout";
import { statePath } from "../../git/state";
import type { Session } from "../hooks/session";

/** The worktrees share this folder, since an agent may move between them, or remove one. */
export function gatePath({ gitDir, id }: Session, ...names: string[]): string {
  return join(statePath({ commonDir: commonDirOf(gitDir) }, "gate"), id, ...names);
}

export function hasGateState(session: Session): boolean {
  return existsSync(gatePath(session, "work"));
}
