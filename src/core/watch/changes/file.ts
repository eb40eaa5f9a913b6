import { createHash } from "node:crypto";
import { lfsObjectId } from "../../git/content/lfs";
import { kindOfMode, type Entry } from "../../git/entry";
import { hasMarker, isScarLine } from "../../scars/marker";
import { bytesOf, wasRead, type OnDisk } from "../../storage/disk";
import { digest } from "../../system/digest";
import { looksBinary } from "../../text/binary";
import { decode } from "../../text/decode";
import { splitLines, splitByteLines } from "../../text/lines";
import { findLineChanges, linesIn, type Hunk } from "./hunks";

/** A file that differs from the baseline. It never changes: a refresh keeps the object, or makes a new one. */
export interface ChangedFile {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The path that a renamed file has in the baseline. */
  oldPath?: string;
  /** Only "text" and "symlink" have lines. Those of a link name its target. */
  kind: "text" | "symlink" | "binary" | "oversized" | "lfs" | "submodule" | "unreadable";
  /** Such as "100644 to 100755". */
  modeChange: string | undefined;
  before: string;
  after: string;
  /** The number of lines in `after`. */
  lineCount: number;
  added: number;
  removed: number;
  /** A change that has no lines to show is one hunk with empty ranges. */
  hunks: [Hunk, ...Hunk[]];
  sides: Sides;
}

/** What a changed file is made from. */
export interface Sides {
  entry: Entry;
  /** As a checkout would write it, and empty for a new file. Undefined when it was not read. */
  before: Buffer | undefined;
  disk: OnDisk;
  /** As .gitattributes names it. */
  encoding?: string;
}

const NO_LINES = { start: 1, count: 0 };

/** Undefined when the two sides turn out to be the same. */
export async function describeFile(sides: Sides): Promise<ChangedFile | undefined> {
  const { entry, before, disk } = sides;
  const { path, oldPath, modeChange } = entry;
  const status = statusOf(entry);
  const after = bytesOf(disk);
  const isSameContent = status === "modified" && "bytes" in disk && !changesKind(entry) && before?.equals(after);
  if ((isSameContent && !modeChange) || (status === "added" && disk.kind === "absent" && entry.kind !== "submodule")) {
    return undefined;
  }

  const kind = kindOf(sides);
  const hasLines = before !== undefined && (kind === "text" || kind === "symlink");
  const { hunks, ...texts } = hasLines ? await compare(sides, before, after) : { hunks: [], before: "", after: "" };
  const [first = wholeFileHunk(sides), ...rest] = hunks;
  return {
    path,
    oldPath,
    status,
    kind,
    modeChange,
    ...texts,
    lineCount: splitLines(texts.after).length,
    added: hunks.reduce((sum, hunk) => sum + hunk.after.count, 0),
    removed: hunks.reduce((sum, hunk) => sum + hunk.before.count, 0),
    hunks: [first, ...rest],
    sides,
  };
}

function statusOf({ original, oldPath, onDisk }: Entry): ChangedFile["status"] {
  if (oldPath !== undefined) {
    return "renamed";
  }
  return !original ? "added" : onDisk ? "modified" : "deleted";
}

export function involves({ kind, original }: Entry, wanted: Entry["kind"]): boolean {
  return kind === wanted || (original !== undefined && kindOfMode(original.mode) === wanted);
}

function changesKind({ kind, original }: Entry): boolean {
  return original !== undefined && kindOfMode(original.mode) !== kind;
}

function kindOf({ entry, before, disk }: Sides): ChangedFile["kind"] {
  if (involves(entry, "submodule")) {
    return "submodule";
  }
  if (!wasRead(disk)) {
    return disk.kind;
  }
  if (looksBinary(bytesOf(disk)) || (before && looksBinary(before))) {
    return "binary";
  }
  if (!before) {
    return "oversized";
  }
  if (lfsObjectId(before) !== undefined) {
    return "lfs";
  }
  return involves(entry, "symlink") ? "symlink" : "text";
}

async function compare({ entry, encoding }: Sides, before: Buffer, after: Buffer) {
  const [old, now] = [splitByteLines(before), splitByteLines(after)];
  const changes = await findLineChanges(old, now, entry.edits);
  const texts = { before: await decode(before, encoding), after: await decode(after, encoding) };
  const isScar = hasMarker(texts.after) ? splitLines(texts.after).map(isScarLine) : [];

  const hunks = changes.map((change): Hunk => {
    // The id uses the hunk's lines in the baseline. They tell equal hunks apart, and no edit elsewhere moves them.
    const idOf = (lines: string[]) =>
      digest(entry.path, entry.original?.blob, entry.onDisk, change.before, lines.join(""));
    const lines = linesIn(now, change.after);
    const code = lines.filter((_, index) => !isScar[change.after.start - 1 + index]);
    const scarred = code.length < lines.length && {
      idWithoutScars: idOf(code),
      isOnlyScars: code.length + change.before.count === 0,
    };
    return { id: idOf(lines), ...change, ...scarred };
  });
  return { hunks, ...texts };
}

function wholeFileHunk({ entry, disk }: Sides): Hunk {
  // Ids are stored with the seen marks, so what is digested must stay as it is.
  const unread = wasRead(disk) ? disk : { kind: disk.kind, stamp: disk.sizeAndTime };
  const content = "bytes" in disk ? createHash("sha256").update(disk.bytes).digest("hex") : unread;
  const commit = entry.kind === "submodule" ? entry.afterId : undefined;
  return {
    id: digest(entry.path, entry.original, entry.modeChange, content, commit),
    before: NO_LINES,
    after: NO_LINES,
  };
}
