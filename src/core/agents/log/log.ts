// The edit log: one file for each operation. Hooks load this after every edit, so it imports nothing heavy.
import { readFileSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import type { AgentId } from "../agents";
import { namesIn, succeeds, writePrivately } from "../private-files";

const VERSION = 1;
const MAX_OPERATIONS = 500;
const MAX_BYTES = 50_000_000;

/** A file's bytes, or why the log has none. */
export type Content = Buffer | "absent" | "secret" | "oversized" | "unknown";

/** What one tool call did to one file. */
export interface Edit {
  /** In milliseconds since 1970. */
  time: number;
  agent: AgentId;
  session: string;
  tool: string;
  path: string;
  before: Content;
  after: Content;
}

/** A stored format, which docs/agents.md describes. A number is the length of the bytes that follow the header. */
type Header = Omit<Edit, "before" | "after"> & { version: number } & Record<"before" | "after", Stored>;
type Stored = number | Exclude<Content, Buffer>;

/** A new file appears here for each operation. */
export function logFolder(gitDir: string): string {
  return join(gitDir, "kanzaki", "edits");
}

/** Oldest first. */
export function editIds(gitDir: string): string[] {
  return namesIn(logFolder(gitDir)).filter((name) => name.endsWith(".edit"));
}

export function encodeEdit({ before, after, ...facts }: Edit): Buffer {
  const stored = (content: Content) => (typeof content === "string" ? content : content.length);
  const header: Header = { version: VERSION, ...facts, before: stored(before), after: stored(after) };
  const bytes = [before, after].filter((content) => typeof content !== "string");
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...bytes]);
}

/** Nothing for one that is damaged, or from a newer release. */
export function decodeEdit(bytes: Buffer): Edit | undefined {
  let offset = bytes.indexOf("\n") + 1;
  const take = (stored: Stored) => (typeof stored === "string" ? stored : bytes.subarray(offset, (offset += stored)));
  try {
    const { version, before, after, ...facts } = JSON.parse(bytes.toString("utf8", 0, offset)) as Header;
    const edit = { ...facts, before: take(before), after: take(after) };
    return version === VERSION && offset === bytes.length ? edit : undefined;
  } catch {
    return undefined;
  }
}

/** Nothing once it has been pruned. */
export function readEdit(gitDir: string, id: string): Edit | undefined {
  let edit: Edit | undefined;
  succeeds(() => (edit = decodeEdit(readFileSync(join(logFolder(gitDir), id)))), "ENOENT");
  return edit;
}

/** Newest first. */
export function readEdits(gitDir: string, since = 0): Edit[] {
  const ids = editIds(gitDir).filter((id) => parseInt(id) >= since);
  return ids.reverse().flatMap((id) => readEdit(gitDir, id) ?? []);
}

/** The name holds the time, a finer clock to order a millisecond by, and the size, so that pruning opens no file. */
export function appendEdit(gitDir: string, edit: Edit): void {
  const folder = logFolder(gitDir);
  const bytes = encodeEdit(edit);
  const name = [edit.time, String(process.hrtime.bigint()).padStart(20, "0"), bytes.length].join("-");
  writePrivately(join(folder, `${name}.edit`), bytes);

  const names = namesIn(folder);
  let total = 0;
  const lastTooOld = names.findLastIndex((other, index) => {
    total += parseInt(other.slice(other.lastIndexOf("-") + 1)) || 0;
    return total > MAX_BYTES || names.length - index > MAX_OPERATIONS;
  });
  for (const other of names.slice(0, lastTooOld + 1)) {
    succeeds(() => unlinkSync(join(folder, other)), "ENOENT");
  }
}
