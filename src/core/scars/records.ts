// Agent hooks load this after every edit, so it imports nothing heavy.
import { join } from "node:path";
import { JsonStore } from "../storage/json-store";
import type { Anchor } from "./anchor";
import { SCAR_KINDS, type ScarWords } from "./marker";

/** A scar that was left in this working tree. A stored format: docs/formats.md describes it, and later releases must read it. */
export interface ScarRecord extends ScarWords {
  id: string;
  path: string;
  /** An "unsaved" scar went into an editor's buffer, and has not been seen on disk yet. */
  state: "open" | "unsaved" | "resolved";
  /**
   * "above" is a comment right above its line, "near" is one at the nearest safe place, and "beside" has no comment.
   */
  place: "above" | "near" | "beside";
  /** The line that it points at, as last seen. */
  anchor: Anchor;
  /** The `targetHash` of its scar. The stored name is kept. */
  under?: string;
  /** The line that it pointed at when it was left. Never from a secret file. */
  quote?: string;
  createdAt: string;
  resolvedAt?: string;
  answer?: string;
  /** Nobody resolved it with a command. It opens again if its comment comes back, as after a stash. */
  hasVanished?: true;
  /** Absent for the user. */
  author?: Actor;
  /** Absent for the user. */
  resolvedBy?: Actor;
  /** An agent has been told of it. */
  isDelivered?: true;
  /** It is open, though its comment was removed. */
  isErased?: true;
  /** A hash of its file's code, as last seen. */
  codeHash?: string;
  /** A reject whose change was reverted opens again if the file's code gets this hash back, as after an undo. */
  revertedFrom?: string;
  /** The names of the snapshots of its file from when it was left, and its line in `code`. */
  snapshot?: { code: string; committed?: string; line: number };
  /** The id of the answered scar that it reopens. */
  replyTo?: string;
}

/** "unconfirmed" counts as the user, unless the next hook finds that an agent did it. */
type Actor = "agent" | "unconfirmed";

const UNDO_REVERT_MS = 24 * 3600_000;

/** Whether a listing must read its file, even if that has no marker. */
export function mayBeOpen({ state, revertedFrom, resolvedAt = "" }: ScarRecord): boolean {
  return state !== "resolved" || (revertedFrom !== undefined && Date.now() - Date.parse(resolvedAt) < UNDO_REVERT_MS);
}

/** Each working tree has its own. */
export function recordsPath(gitDir: string): string {
  return join(gitDir, "kanzaki", "scars.json");
}

/** The stored records, oldest first. They may lag behind the files until `listScars` runs. */
export function readRecords(gitDir: string): ScarRecord[] {
  return recordsStore(gitDir).readOrRefuse({ scars: [] }).scars;
}

export function recordsStore(gitDir: string) {
  return recordsStoreAt(recordsPath(gitDir));
}

export function recordsStoreAt(path: string) {
  return new JsonStore(path, { parse: parseRecords });
}

/** Checked by hand, since zod is too heavy for a hook. */
function parseRecords(data: unknown): { scars: ScarRecord[] } {
  const { scars } = data as { scars: ScarRecord[] };
  const isWhole = ({ id, path, kind, text, createdAt, anchor }: ScarRecord) =>
    [id, path, text, createdAt, ...anchor.lines].every((field) => typeof field === "string") &&
    SCAR_KINDS.includes(kind) &&
    Number.isInteger(anchor.line);
  if (!scars.every(isWhole)) {
    throw new TypeError("A record is not whole.");
  }
  return { scars };
}
