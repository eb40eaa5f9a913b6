import { randomBytes } from "node:crypto";
import { digest } from "../system/digest";
import { anchorAt, follow, quoteAt, type Anchor } from "./anchor";
import type { ScarComment } from "./find";
import type { Words } from "./marker";
import type { ScarRecord } from "./records";
import { MAX_TEXT_LENGTH } from "./wording";

/** An open scar. */
export interface Scar extends Words {
  id: string;
  path: string;
  /** The line that it points at. */
  line: number;
  /** Only "user" may be handed to an agent as the user's word. A "commit" scar came with someone's code. */
  origin: "user" | "commit";
  /** Absent for a scar that is kept beside its file. */
  comment?: ScarComment;
  quote?: string;
  /** With `follow`, finds the line again in a text that has changed since. */
  anchor: Anchor;
  /** Stands for the line under its comment. Absent when it has no comment. */
  under?: string;
}

/** A file as it stands, with `anchorLines` of its text. */
export interface ScarredFile {
  path: string;
  lines: string[];
  comments: ScarComment[];
}

export function underOf(lines: string[], comment: ScarComment): string {
  const line = lines[comment.target - 1] ?? "";
  return digest(comment.isAlone ? line : line.split("@kizu")[0]).slice(0, 8);
}

export function newRecord(
  path: string,
  lines: string[],
  line: number,
  words: Words,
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
    under: comment && underOf(lines, comment),
    quote: quoteAt(path, lines, line),
    createdAt: new Date().toISOString(),
  };
}

/** The record of a scar that was just seen in `file`. */
export function refreshed(record: ScarRecord, { path, lines }: ScarredFile, comment?: ScarComment): ScarRecord {
  const line = comment && record.place === "above" ? comment.target : follow(record.anchor, lines);
  // A file is empty for a moment while it is written, and may be missing on another branch.
  const anchor = lines.length === 0 ? record.anchor : anchorAt(lines, line);
  return { ...record, path, state: "open", resolvedAt: undefined, anchor, under: comment && underOf(lines, comment) };
}

export function resolved(record: ScarRecord, answer?: string): ScarRecord {
  return { ...record, state: "resolved", resolvedAt: new Date().toISOString(), answer };
}

export function scarOf({ id, path, kind, text, anchor, quote, under }: ScarRecord, comment?: ScarComment): Scar {
  return { id, path, kind, text, line: anchor.line, origin: "user", comment, quote, anchor, under };
}

/** It has no record, so its id comes from what it says and where. */
export function committedScarOf({ path, lines, comments }: ScarredFile, comment: ScarComment): Scar {
  const { kind, text, target } = comment;
  const under = underOf(lines, comment);
  const twins = comments.filter((it) => it.kind === kind && it.text === text && underOf(lines, it) === under);
  const id = digest(path, kind, text, under, twins.indexOf(comment)).slice(0, 8);
  return { ...scarOf(newRecord(path, lines, target, comment, comment), comment), id, origin: "commit" };
}
