// What hooks remember of one conversation: a folder of small files, so that hooks that run together need no lock.
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Checkout } from "../../git/checkout";
import type { ScarRecord } from "../../scars/records";
import { listIfPresent } from "../../system/files";
import { nameFor } from "./marks";

/** An agent that has been silent for this long no longer keeps its scars from the others. */
const PRESENT_MS = 30 * 60_000;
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

/** A scar with new words is a new scar. */
export function scarMark(session: Session, kind: "told" | "held", scar: Pick<ScarRecord, "id" | "kind" | "text">) {
  return markPath(session, kind, nameFor(`${scar.id} ${scar.kind} ${scar.text}`));
}

export function touch(session: Session): void {
  const isNew = mkdirSync(sessionPath(session), { recursive: true, mode: 0o700 }) !== undefined;
  stamp(session, "seen");
  if (isNew) {
    othersThan(session)
      .sort((a, b) => timeOf(b, "seen") - timeOf(a, "seen"))
      .slice(MAX_SESSIONS)
      .filter((other) => !isPresent(other))
      .forEach((other) => forget(other));
  }
}

export function othersThan(session: Session): Session[] {
  const ids = listIfPresent(dirname(sessionPath(session))).filter((id) => id !== session.id);
  return ids.map((id) => ({ ...session, id }));
}

export function isPresent(session: Session): boolean {
  return Date.now() - timeOf(session, "seen") < PRESENT_MS;
}

export function forget(session: Session, ...names: string[]): void {
  rmSync(sessionPath(session, ...names), { recursive: true, force: true, maxRetries: 3 });
}

/** When a hook last ran, and when a shell command last ended. They are by the clock that files are stamped by. */
type Stamp = "seen" | "shell";

export function stamp(session: Session, name: Stamp): void {
  writeFileSync(sessionPath(session, name), "", { mode: 0o600 });
}

export function timeOf(session: Session, name: Stamp): number {
  const path = sessionPath(session, name);
  return existsSync(path) ? (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) : 0;
}
