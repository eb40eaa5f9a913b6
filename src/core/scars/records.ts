// Agent hooks load this after every edit, so it imports nothing heavy.
import { join } from "node:path";
import { JsonStore } from "../storage/json-store";
import type { Anchor } from "./anchor";
import { SCAR_KINDS, type ScarWords } from "./marker";

/** Proof that this user left a scar. A stored format: docs/scars.md describes it, and later releases must read it. */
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
  /** Nobody resolved it, but its comment disappeared, as after a stash or on another branch. */
  hasVanished?: true;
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
