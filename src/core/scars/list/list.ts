import type { Repository } from "../../git/repository";
import { searchWorkingTree } from "../../git/search";
import { recoverInterruptedEdit } from "../../storage/edit-in-place";
import { isUnwritable } from "../../system/error";
import { groupBy } from "../../system/group-by";
import { followAnchor } from "../anchor";
import { withSnapshot } from "../answers/snapshots";
import { codeHashOf } from "../code";
import { MAX_SEARCHED_LENGTH } from "../comments/find";
import { readBytes, decodeTextFile, type TextFile } from "../files/text-file";
import { updateRecords } from "../files/update-records";
import { copyMissedRecords } from "../history";
import { hasMarker, MARKER_PATTERN } from "../marker";
import { mayBeOpen, readRecords, type ScarRecord } from "../records";
import { committedScarOf, refreshedRecord, scarOf, scarredFile, type Scar } from "../scar";
import { matchRecords } from "./match-records";
import { findRenames, isKeptBeside } from "./renames";
import { recordWithoutComment, type ListedFile } from "./without-comment";

interface ScannedFile extends ListedFile {
  source: TextFile;
}

/**
 * The open scars in `paths`, or in the whole working tree, by path and line. It brings the records up to date:
 * a scar that was typed by hand gets one, and `recordWithoutComment` decides about one whose comment is gone.
 */
export async function listScars(repository: Repository, paths?: string[]): Promise<Scar[]> {
  return (await scanScars(repository, paths)).scars;
}

/** The scars that are in this file now. `listScars` also gives those that have followed it to a new name. */
export async function scanOneFile(repository: Repository, path: string) {
  const { scars, files } = await scanScars(repository, [path]);
  const file = files.find((it) => it.path === path);
  return { scars: scars.filter((it) => it.path === path), source: file?.source, codeHash: file && codeHashOf(file) };
}

/** `listScars`, with the files that it read. */
export async function scanScars(repository: Repository, paths?: string[]) {
  await recoverInterruptedEdit(repository.gitDir);
  await copyMissedRecords(repository);
  const marked = paths ?? (await searchWorkingTree(repository, MARKER_PATTERN));
  for (;;) {
    const stored = readRecords(repository.gitDir);
    const renames = await findRenames(repository, paths ? stored.filter(({ path }) => paths.includes(path)) : stored);
    const records = stored.map((it) => (isKeptBeside(it) ? { ...it, path: renames.get(it.path) ?? it.path } : it));
    const recorded = new Set(records.filter(mayBeOpen).map(({ path }) => path));
    const files: ScannedFile[] = [];
    for (const path of [...new Set([...marked, ...(paths ? renames.values() : recorded)])].sort()) {
      files.push(...(await scanFile(repository, path, recorded.has(path))));
    }

    const { scars, updated } = await reconcile(repository, files, records);
    // If another process changed the records meanwhile, it may have changed the files too: look again.
    if (await save(repository, stored, updated)) {
      return { scars, files };
    }
  }
}

/**
 * False if another process has changed the records. A failed write, as on a full disk, is ignored so that the scars are
 * still listed.
 */
async function save(repository: Repository, stored: ScarRecord[], updated: ScarRecord[]): Promise<boolean> {
  const isStored = (other: ScarRecord[]) => JSON.stringify(other) === JSON.stringify(stored);
  try {
    return isStored(updated) || (await updateRecords(repository, (now) => (isStored(now) ? updated : undefined)));
  } catch (error) {
    if (isUnwritable(error)) {
      return true;
    }
    throw error;
  }
}

async function scanFile(repository: Repository, path: string, isRecorded: boolean): Promise<ScannedFile[]> {
  const content = readBytes(repository.root, path);
  const bytes = typeof content === "string" ? Buffer.alloc(0) : content;
  if (!isRecorded && !hasMarker(bytes)) {
    return [];
  }
  const source = await decodeTextFile(repository, path, bytes);
  const isUnsearched = content === "oversized" || content === "unreadable" || source.text.length > MAX_SEARCHED_LENGTH;
  return [
    { ...(await scarredFile(repository, path, source.text)), source, isUnsearched, isMissing: content === "missing" },
  ];
}

async function reconcile(repository: Repository, files: ScannedFile[], records: ScarRecord[]) {
  const owned = await matchRecords(repository, files, records);
  const withComment = new Set([...owned.values()].map(({ id }) => id));
  const others = groupBy(
    records.filter((record) => mayBeOpen(record) && !withComment.has(record.id)),
    ({ path }) => path,
  );
  const updated = new Map(records.map((record) => [record.id, record]));

  const scars: Scar[] = [];
  for (const file of files) {
    const inFile: Scar[] = [];
    for (const comment of file.comments) {
      const record = owned.get(comment);
      const current = record && refreshedRecord(await upgraded(repository, record, file), file, comment);
      inFile.push(current ? scarOf(current, comment) : committedScarOf(file, comment));
      if (current) {
        updated.set(current.id, current);
      }
    }
    for (const record of others.get(file.path) ?? []) {
      const current = await nextRecord(repository, record, file);
      updated.set(current.id, current);
      if (current.state === "open") {
        const isErased = current.isErased ?? (current.place !== "beside" && !file.isUnsearched);
        inFile.push({ ...scarOf(current), ...(isErased && { isErased, targetHash: undefined }) });
      }
    }
    scars.push(...inFile.sort((a, b) => a.line - b.line));
  }
  return { scars, updated: [...updated.values()] };
}

async function nextRecord(repository: Repository, record: ScarRecord, file: ScannedFile): Promise<ScarRecord> {
  if (record.state === "open") {
    const kept = record.place === "beside" ? await upgraded(repository, record, file) : record;
    return recordWithoutComment(repository, kept, file);
  }
  const isRevertUndone = record.revertedFrom === codeHashOf(file);
  return isRevertUndone ? { ...refreshedRecord(record, file), codeHash: record.revertedFrom } : record;
}

/** Version 0.1.0 kept no snapshot. One from now will do, as long as the scar's line is unchanged. */
async function upgraded(repository: Repository, record: ScarRecord, file: ScannedFile): Promise<ScarRecord> {
  const line = record.codeHash === undefined ? followAnchor(record.anchor, file.lines) : undefined;
  return line && record.quote && file.lines[line - 1] === record.quote
    ? withSnapshot(repository, record, file, line)
    : record;
}
