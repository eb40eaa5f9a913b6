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
  /** A comment right above its line, a comment at the nearest safe place, or no comment at all. */
  place: "above" | "near" | "beside";
  /** The line that it points at, as last seen. */
  anchor: Anchor;
  /** Stands for the line under its comment, to tell it from scars with the same words. */
  under?: string;
  /** The line that it pointed at when it was left. Never from a secret file. */
  quote?: string;
  createdAt: string;
  resolvedAt?: string;
  answer?: string;
  /** Nobody resolved it. Its comment was just not there any more, as after a stash or on another branch. */
  hasVanished?: true;
}

/** Each working tree has its own. */
export function recordsPath(gitDir: string): string {
  return join(gitDir, "kanzaki", "scars.json");
}

/** As the last change or listing left them, oldest first. `listScars` brings them up to date with the files. */
export function readRecords(gitDir: string): ScarRecord[] {
  return recordsStore(gitDir).readOrRefuse({ scars: [] }).scars;
}

export function recordsStore(gitDir: string) {
  return new JsonStore(recordsPath(gitDir), { parse: parseRecords });
}

/** By hand, since zod is too heavy for a hook. */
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
