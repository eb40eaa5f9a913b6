// What hooks remember of one conversation: a folder of small files, so that hooks that run together need no lock.
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Checkout } from "../../git/checkout";
import type { ScarRecord } from "../../scars/records";
import { listIfPresent } from "../../system/files";
import { fileNameFor } from "./marks";

/** After this long with no hook, an agent counts as gone, and its scars go to the others. */
const ACTIVE_MS = 30 * 60_000;
const MAX_SESSIONS = 20;

export interface Session extends Checkout {
  id: string;
}

export function sessionPath({ gitDir, id }: Session, ...names: string[]): string {
  return join(gitDir, "kanzaki", "sessions", id, ...names);
}

/** A mark that lasts until the next turn begins. */
export function markPath(session: Session, kind: "told" | "held" | "call" | "stop" | "round", name: string): string {
  return sessionPath(session, "turn", `${kind}-${name}`);
}

/** "told": the agent was shown the scar. "held": the scar blocked its stop. Editing a scar's text resets both. */
export function scarMark(session: Session, kind: "told" | "held", scar: Pick<ScarRecord, "id" | "kind" | "text">) {
  return markPath(session, kind, fileNameFor(`${scar.id} ${scar.kind} ${scar.text}`));
}

export function markActive(session: Session): void {
  const isNew = mkdirSync(sessionPath(session), { recursive: true, mode: 0o700 }) !== undefined;
  recordTime(session, "seen");
  if (isNew) {
    otherSessions(session)
      .sort((a, b) => recordedTime(b, "seen") - recordedTime(a, "seen"))
      .slice(MAX_SESSIONS)
      .filter((other) => !isActive(other))
      .forEach((other) => deleteState(other));
  }
}

export function otherSessions(session: Session): Session[] {
  const ids = listIfPresent(dirname(sessionPath(session))).filter((id) => id !== session.id);
  return ids.map((id) => ({ ...session, id }));
}

export function isActive(session: Session): boolean {
  return Date.now() - recordedTime(session, "seen") < ACTIVE_MS;
}

export function deleteState(session: Session, ...names: string[]): void {
  rmSync(sessionPath(session, ...names), { recursive: true, force: true, maxRetries: 3 });
}

/** When a hook last ran, and when a shell command last ended. Kept as file times, to compare with other files'. */
type TimeName = "seen" | "shell";

export function recordTime(session: Session, name: TimeName): void {
  writeFileSync(sessionPath(session, name), "", { mode: 0o600 });
}

export function recordedTime(session: Session, name: TimeName): number {
  const path = sessionPath(session, name);
  return existsSync(path) ? (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) : 0;
}
