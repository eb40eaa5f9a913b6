// The edit log: one file for each operation. Hooks load this after every edit, so it imports nothing heavy.
import { join } from "node:path";
import { formatVersioned, parseVersioned } from "../storage/json-store";
import { writeAtomically } from "../storage/write";
import { listIfPresent, readIfPresent, removeIfPresent } from "../system/files";

const MAX_OPERATIONS = 500;
const MAX_BYTES = 50_000_000;

/** A file's bytes, or why the log has none. */
export type Content = Buffer | "absent" | "secret" | "oversized" | "unknown";

/** What one tool call did to one file. */
export interface Edit {
  /** In milliseconds since 1970. */
  time: number;
  agent: string;
  session: string;
  tool: string;
  path: string;
  before: Content;
  after: Content;
}

/** A stored format, which docs/formats.md describes. A number is the length of the bytes that follow the header. */
type Header = Omit<Edit, "before" | "after"> & Record<"before" | "after", Stored>;
type Stored = number | Exclude<Content, Buffer>;

/** A new file appears here for each operation. */
export function logFolder(gitDir: string): string {
  return join(gitDir, "kanzaki", "edits");
}

/** Oldest first. */
export function editIds(gitDir: string): string[] {
  return listIfPresent(logFolder(gitDir))
    .filter((name) => name.endsWith(".edit"))
    .sort();
}

export function encodeEdit({ before, after, ...facts }: Edit): Buffer {
  const stored = (content: Content) => (typeof content === "string" ? content : content.length);
  const header: Header = { ...facts, before: stored(before), after: stored(after) };
  const bytes = [before, after].filter((content) => typeof content !== "string");
  return Buffer.concat([Buffer.from(`${formatVersioned(header)}\n`), ...bytes]);
}

/** Undefined for one that is damaged, or from a newer release. */
export function decodeEdit(bytes: Buffer): Edit | undefined {
  let offset = bytes.indexOf("\n") + 1;
  const take = (stored: Stored) => (typeof stored === "string" ? stored : bytes.subarray(offset, (offset += stored)));
  const parse = (header: unknown) => {
    const { before, after, ...facts } = header as Header;
    return { ...facts, before: take(before), after: take(after) };
  };
  const edit = parseVersioned(bytes.toString("utf8", 0, offset), { parse });
  return offset === bytes.length ? edit : undefined;
}

/** Undefined once it has been pruned. */
export function readEdit(gitDir: string, id: string): Edit | undefined {
  const bytes = readIfPresent(join(logFolder(gitDir), id));
  return bytes && decodeEdit(bytes);
}

/** Newest first. */
export function readEdits(gitDir: string, since = 0): Edit[] {
  const ids = editIds(gitDir).filter((id) => parseInt(id) >= since);
  return ids.reverse().flatMap((id) => readEdit(gitDir, id) ?? []);
}

/** The file's name has the time, a finer clock to break ties, and the size. So pruning opens no file. */
export function appendEdit(gitDir: string, edit: Edit): void {
  const folder = logFolder(gitDir);
  const bytes = encodeEdit(edit);
  const name = [edit.time, String(process.hrtime.bigint()).padStart(20, "0"), bytes.length].join("-");
  // With the draft outside the folder, that long folder is listed only once.
  writeAtomically(join(folder, `${name}.edit`), bytes, { private: true, fsync: false, draftBeside: folder });

  const names = listIfPresent(folder).sort();
  let total = 0;
  const lastTooOld = names.findLastIndex((other, index) => {
    total += parseInt(other.slice(other.lastIndexOf("-") + 1)) || 0;
    return total > MAX_BYTES || names.length - index > MAX_OPERATIONS;
  });
  for (const other of names.slice(0, lastTooOld + 1)) {
    removeIfPresent(join(folder, other));
  }
}
