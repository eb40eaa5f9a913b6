import { randomBytes } from "node:crypto";
import type { Checkout } from "../git/checkout";
import { isSecretFile } from "../git/secret";
import { digest } from "../system/digest";
import { groupBy } from "../system/group-by";
import { memoize } from "../system/memoize";
import { anchorAt, anchorLines, followAnchor, withoutScarLines, type Anchor } from "./anchor";
import { codeHashOf } from "./code";
import { findScars, type ScarComment } from "./comments/find";
import { MAX_TEXT_LENGTH, type ScarWords } from "./marker";
import type { ScarRecord } from "./records";

/** An open scar. */
export interface Scar extends ScarWords {
  id: string;
  path: string;
  /** The line that it points at. */
  line: number;
  /** An agent is given only "user" scars. A "commit" scar came with someone's code, and an agent wrote an "agent" one. */
  origin: "user" | "commit" | "agent";
  /** Absent for a scar that is kept beside its file. */
  comment?: ScarComment;
  /** It had a comment, which was removed before an agent was told of it. */
  isErased?: true;
  quote?: string;
  /** `followAnchor` uses it to find the line in a text that has changed since. */
  anchor: Anchor;
  /** A hash of the line under its comment, to tell it from scars with the same words. Absent if it has no comment. */
  targetHash?: string;
}

/** A file's text as a record may keep it: see `anchorLines`. */
export interface StorableFile {
  path: string;
  lines: string[];
  isSecret: boolean;
}

export interface ScarredFile extends StorableFile {
  text: string;
  comments: ScarComment[];
}

export async function storableFile(checkout: Checkout, path: string, text: string): Promise<StorableFile> {
  const isSecret = await isSecretFile(checkout, path);
  return { path, lines: anchorLines(text, isSecret), isSecret };
}

export async function scarredFile(checkout: Checkout, path: string, text: string): Promise<ScarredFile> {
  return { ...(await storableFile(checkout, path, text)), text, comments: await findScars(path, text) };
}

export function targetHashOf(lines: string[], comment: ScarComment): string {
  const line = lines[comment.target - 1] ?? "";
  return hashLine(comment.isAlone ? line : line.split("@kizu")[0]);
}

export function hashLine(line: string | undefined): string {
  return digest(line).slice(0, 8);
}

export function newRecord(
  { path, lines, isSecret }: StorableFile,
  line: number,
  words: ScarWords,
  comment?: ScarComment,
): ScarRecord {
  return {
    id: randomBytes(4).toString("hex"),
    path,
    kind: words.kind,
    text: words.text.slice(0, 2 * MAX_TEXT_LENGTH),
    state: "open",
    place: !comment ? "beside" : comment.target === line ? "above" : "near",
    anchor: anchorAt(lines, line),
    under: comment && targetHashOf(lines, comment),
    quote: isSecret ? undefined : lines[line - 1],
    createdAt: new Date().toISOString(),
  };
}

/** Brings a record up to date with the scar as it was just found in the file. */
export function refreshedRecord(record: ScarRecord, file: ScarredFile, comment?: ScarComment): ScarRecord {
  const { path, lines } = file;
  const open = { ...(record.state === "resolved" ? reopenedRecord(record) : record), path, state: "open" as const };
  // A file is empty for a moment while it is written, and may be missing on another branch.
  if (lines.length === 0) {
    return open;
  }
  const line = comment && record.place === "above" ? comment.target : followAnchor(record.anchor, lines);
  const seen = { ...open, anchor: anchorAt(lines, line), codeHash: codeHashOf(file) };
  return comment ? { ...seen, under: targetHashOf(lines, comment), isErased: undefined } : seen;
}

const NOT_RESOLVED = { resolvedAt: undefined, resolvedBy: undefined, hasVanished: undefined, revertedFrom: undefined };

export function reopenedRecord(record: ScarRecord): ScarRecord {
  const isErased = record.place === "beside" ? undefined : true;
  return { ...record, ...NOT_RESOLVED, state: "open", answer: undefined, isErased };
}

export function resolvedRecord(record: ScarRecord, answer?: string): ScarRecord {
  const resolvedAt = new Date().toISOString();
  return { ...record, ...NOT_RESOLVED, state: "resolved", resolvedAt, resolvedBy: "unconfirmed", answer };
}

export function vanishedRecord(record: ScarRecord): ScarRecord {
  const anchor = record.place === "beside" ? record.anchor : withoutScarLines(record.anchor);
  return { ...resolvedRecord(record), anchor, hasVanished: true };
}

export function scarOf(record: ScarRecord, comment?: ScarComment): Scar {
  const { id, path, kind, text, anchor, quote, under, author } = record;
  const origin = author === "agent" ? author : "user";
  return { id, path, kind, text, line: anchor.line, origin, comment, quote, anchor, targetHash: under };
}

/** An id made from a comment's words and place, so that each listing gives the same one. */
export function derivedId(file: ScarredFile, comment: ScarComment): string {
  return idsIn(file).get(comment) ?? "";
}

const idsIn = memoize(({ path, lines, comments }: ScarredFile) => {
  const alike = groupBy(comments, (it) => digest(path, it.kind, it.text, targetHashOf(lines, it)));
  return new Map([...alike].flatMap(([key, all]) => all.map((it, index) => [it, digest(key, index).slice(0, 8)])));
});

/** A scar that came with a commit, and so has no record. */
export function committedScarOf(file: ScarredFile, comment: ScarComment): Scar {
  const record = newRecord(file, comment.target, comment, comment);
  return { ...scarOf(record, comment), id: derivedId(file, comment), origin: "commit" };
}
