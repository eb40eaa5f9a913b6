// What hooks remember of one conversation: a folder of small files, so that hooks that run together need no lock.
import { rmSync, statSync, writeFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Checkout } from "../../git/checkout";
import type { ScarRecord } from "../../scars/records";
import { nameFor, namesIn } from "../private-files";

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
  writeFileSync(sessionPath(session, "seen"), "", { mode: 0o600 });
  if (isNew) {
    const others = namesIn(dirname(sessionPath(session))).map((id) => ({ ...session, id }));
    const newestFirst = others.filter(({ id }) => id !== session.id).sort((a, b) => lastSeen(b) - lastSeen(a));
    newestFirst
      .slice(MAX_SESSIONS)
      .filter((other) => !isPresent(other))
      .forEach((other) => forget(other));
  }
}

export function isPresent(session: Session): boolean {
  return Date.now() - lastSeen(session) < PRESENT_MS;
}

export function forget(session: Session, ...names: string[]): void {
  rmSync(sessionPath(session, ...names), { recursive: true, force: true });
}

function lastSeen(session: Session): number {
  return statSync(sessionPath(session, "seen"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
