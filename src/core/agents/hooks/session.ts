// What hooks remember of one conversation: a folder of small files, so that hooks that run together need no lock.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../git/checkout";
import type { ScarRecord } from "../../scars/records";
import { listIfPresent, statsAt } from "../../system/files";
import { removeTree } from "../../system/remove-tree";
import { fileNameFor } from "./marks";

/** After this long with no hook, an agent counts as gone, and its scars go to the others. */
export const ACTIVE_MS = 30 * 60_000;
const MAX_SESSIONS = 20;

export interface Session extends Checkout {
  id: string;
}

export function sessionPath({ gitDir, id }: Session, ...names: string[]): string {
  return join(gitDir, "kanzaki", "sessions", id, ...names);
}

/** A mark that lasts until the next turn begins. */
export function markPath(session: Session, kind: "told" | "held" | "closed" | "call" | "stop", name: string): string {
  return sessionPath(session, "turn", `${kind}-${name}`);
}

/** "told": the agent was shown the scar. "held": the scar blocked its stop. Editing a scar's text resets both. */
export function scarMark(session: Session, kind: "told" | "held", scar: Pick<ScarRecord, "id" | "kind" | "text">) {
  return markPath(session, kind, fileNameFor(`${scar.id} ${scar.kind} ${scar.text}`));
}

export function markActive(session: Session): void {
  const isNew = mkdirSync(sessionPath(session), { recursive: true, mode: 0o700 }) !== undefined;
  writeFileSync(sessionPath(session, "seen"), "", { mode: 0o600 });
  if (isNew) {
    otherSessions(session)
      .sort((a, b) => lastSeen(b) - lastSeen(a))
      .slice(MAX_SESSIONS)
      .filter((other) => !isActive(other))
      .forEach((other) => deleteState(other));
  }
}

export function listSessions(checkout: Checkout): Session[] {
  return listIfPresent(sessionPath({ ...checkout, id: "" })).map((id) => ({ ...checkout, id }));
}

export function otherSessions(session: Session): Session[] {
  return listSessions(session).filter(({ id }) => id !== session.id);
}

export function isActive(session: Session): boolean {
  return Date.now() - lastSeen(session) < ACTIVE_MS;
}

export function deleteState(session: Session, ...names: string[]): void {
  removeTree(sessionPath(session, ...names));
}

/** When a hook last ran. */
function lastSeen(session: Session): number {
  return statsAt(sessionPath(session, "seen"))?.mtimeMs ?? 0;
}
