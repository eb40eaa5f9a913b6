import { existsSync } from "node:fs";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import { blobSizes, readCheckedOut } from "../../git/content/blobs";
import { MAX_FILE_BYTES } from "../../git/content/read";
import { kindOfMode } from "../../git/entry";
import type { Repository } from "../../git/repository";
import { ABSENT, bytesOf, isSame, readDisk, wasRead, type Item } from "../../storage/disk";
import { startsWith } from "../../storage/edit-in-place";
import { KanzakiError } from "../../system/error";
import { joinByteLines, splitByteLines } from "../../text/lines";
import type { ChangedFile } from "../changes/file";
import { linesIn, restoredLines, type Hunk } from "../changes/hunks";
import { executable, moveOnDisk, replaceOnDisk } from "./replace-on-disk";
import type { MoveEntry, RevertEntry } from "./store";
import { fingerprintOf } from "./undo-revert";

/** A revert that is ready to be written. It changes the working tree, never the index. */
export interface Revert {
  undoEntry: RevertEntry | MoveEntry;
  /** Returns false if the file has changed meanwhile. */
  write: () => Promise<boolean>;
  /** Whether the file is as it was before `write`, apart from what another program has appended. */
  isUntouched: () => boolean;
}

/** Whether a revert puts back some lines, and not the file as a whole. */
export function revertsLines({ kind, status, added, removed }: ChangedFile): boolean {
  return kind === "text" && (status === "modified" || status === "renamed") && added + removed > 0;
}

export function hunkChanged(path: string): KanzakiError {
  return new KanzakiError(
    "busy",
    t`The hunk in ${path} has changed since you chose it, so nothing was reverted. Look at it again.`,
  );
}

export async function prepareRevert(repository: Repository, file: ChangedFile, hunk: Hunk): Promise<Revert> {
  const { root } = repository;
  const { path, oldPath } = file;
  if (oldPath !== undefined && !revertsLines(file)) {
    return {
      undoEntry: { kind: "move", path, oldPath },
      write: () => moveOnDisk(repository, path, oldPath),
      isUntouched: () => existsSync(join(root, path)),
    };
  }
  const inLines = withoutHunk(file, hunk);
  // For one hunk, the write checks that the file is as it was seen, and keeps what was appended since.
  const current = inLines?.current ?? currentItem(root, file);
  const { item, undoEntry } = inLines ?? (await asInBaseline(repository, file, current));
  return {
    undoEntry,
    write: () => replaceOnDisk(repository, file.path, current, item),
    isUntouched: () => {
      const now = readDisk(root, file.path, MAX_FILE_BYTES);
      return now.kind === current.kind && startsWith(bytesOf(now), bytesOf(current));
    },
  };
}

/** Reads the whole file, since an undo will need it. */
function currentItem(root: string, { path, kind, status, sides }: ChangedFile): Item {
  if (kind === "submodule") {
    throw new KanzakiError("bad-input", t`${path} is a repository of its own. Use git to put it back.`);
  }
  const current = readDisk(root, path, MAX_FILE_BYTES);
  if (!wasRead(current)) {
    throw current.kind === "oversized"
      ? tooLarge(path)
      : new KanzakiError("bad-input", t`${path} cannot be read, so a revert could not be undone. Use git instead.`);
  }
  if (status === "deleted" && current.kind !== "absent") {
    throw new KanzakiError(
      "busy",
      t`${path} is on disk, though git ignores it now. Move it away to restore the old one.`,
    );
  }
  // A file that is too large to show was not read until now, and is known by its size and time.
  if (!isSame(sides.disk, sides.disk.kind === "oversized" ? readDisk(root, path, 0) : current)) {
    throw hunkChanged(path);
  }
  return current;
}

function withoutHunk(file: ChangedFile, hunk: Hunk): { current: Item; item: Item; undoEntry: RevertEntry } | undefined {
  const { before, disk } = file.sides;
  if (!revertsLines(file) || !before || disk.kind !== "file") {
    return undefined;
  }
  const { start, count } = hunk.after;
  const lines = splitByteLines(disk.bytes);
  const restored = restoredLines(before, lines, file.hunks, hunk);
  const bytes = joinByteLines([...lines.slice(0, start - 1), ...restored, ...lines.slice(start - 1 + count)]);
  const taken = joinByteLines(linesIn(lines, hunk.after));
  return {
    current: disk,
    item: { ...disk, bytes },
    undoEntry: { kind: "lines", path: file.path, taken, written: bytes, span: { start, count: restored.length } },
  };
}

async function asInBaseline(repository: Repository, file: ChangedFile, taken: Item) {
  const item = await baselineItem(repository, file, taken);
  return {
    item,
    undoEntry: { kind: "file", path: file.path, taken, written: fingerprintOf(item) } satisfies RevertEntry,
  };
}

async function baselineItem(repository: Repository, { path, sides }: ChangedFile, current: Item): Promise<Item> {
  const { original, modeChange } = sides.entry;
  if (!original) {
    return ABSENT;
  }
  const sizes = await blobSizes({ root: repository.root, repository }, [original.blob]);
  if ((sizes.get(original.blob) ?? 0) > MAX_FILE_BYTES) {
    throw tooLarge(path);
  }
  const [bytes = Buffer.alloc(0)] = await readCheckedOut(repository.git, [{ ...original, path }]);
  if (kindOfMode(original.mode) === "symlink") {
    return { kind: "symlink", bytes };
  }
  const isExecutable = original.mode === "100755";
  if (current.kind !== "file") {
    return { kind: "file", bytes, mode: isExecutable ? 0o777 : 0o666, obeysUmask: true };
  }
  // Git knows only whether a file is executable. The rest of its permissions stay.
  const { mode } = current;
  const restoredMode = isExecutable ? executable(mode) : mode & ~0o111;
  return { kind: "file", bytes, mode: modeChange ? restoredMode : mode };
}

function tooLarge(path: string): KanzakiError {
  return new KanzakiError(
    "too-large",
    t`${path} is over ${MAX_FILE_BYTES / 1e6} MB, too large to keep for an undo. Use git to put it back.`,
  );
}
