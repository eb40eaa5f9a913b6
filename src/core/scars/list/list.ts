import type { Repository } from "../../git/repository";
import { searchWorkingTree } from "../../git/search";
import { recoverInterruptedEdit } from "../../storage/edit-in-place";
import { isUnwritable } from "../../system/error";
import { groupBy } from "../../system/group-by";
import { MAX_SEARCHED_LENGTH } from "../comments/find";
import { readBytes, decodeTextFile, type TextFile } from "../files/text-file";
import { updateRecords } from "../files/update-records";
import { copyMissedRecords } from "../history";
import { hasMarker, MARKER_PATTERN } from "../marker";
import { readRecords, type ScarRecord } from "../records";
import {
  committedScarOf,
  refreshedRecord,
  resolvedRecord,
  scarOf,
  scarredFile,
  type Scar,
  type ScarredFile,
} from "../scar";
import { matchRecords } from "./match-records";
import { findRenames } from "./renames";

interface ScannedFile extends ScarredFile {
  source: TextFile;
  /** The file is unreadable or too large, so its scars are known only from their records. */
  isUnsearched: boolean;
}

/**
 * The open scars in `paths`, or in the whole working tree, by path and line. It brings the records up to date:
 * a scar that was typed by hand gets one, and one whose comment is gone becomes history.
 */
export async function listScars(repository: Repository, paths?: string[]): Promise<Scar[]> {
  return (await scanScars(repository, paths)).scars;
}

/** `listScars`, with the files that it read. */
export async function scanScars(repository: Repository, paths?: string[]) {
  await recoverInterruptedEdit(repository.gitDir);
  await copyMissedRecords(repository);
  const marked = paths ?? (await searchWorkingTree(repository, MARKER_PATTERN));
  for (;;) {
    const stored = readRecords(repository.gitDir);
    const renames = await findRenames(repository, paths ? stored.filter(({ path }) => paths.includes(path)) : stored);
    const records = stored.map((it) =>
      it.place === "beside" && it.state === "open" ? { ...it, path: renames.get(it.path) ?? it.path } : it,
    );
    const recorded = new Set(records.filter(({ state }) => state !== "resolved").map(({ path }) => path));
    const files: ScannedFile[] = [];
    for (const path of [...new Set(paths ?? [...marked, ...recorded])].sort()) {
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
  return [{ ...(await scarredFile(repository, path, source.text)), source, isUnsearched }];
}

async function reconcile(repository: Repository, files: ScannedFile[], records: ScarRecord[]) {
  const owned = await matchRecords(repository, files, records);
  const byPath = groupBy(
    records.filter(({ state }) => state === "open"),
    ({ path }) => path,
  );
  const seen = new Map<string, ScarRecord>();

  const scars = files.flatMap((file) => {
    const refresh = (record: ScarRecord, comment?: Scar["comment"]) => {
      const current = refreshedRecord(record, file, comment);
      seen.set(current.id, current);
      return scarOf(current, comment);
    };
    const inside = file.comments.map((comment) => {
      const record = owned.get(comment);
      return record ? refresh(record, comment) : committedScarOf(file, comment);
    });
    const beside = byPath.get(file.path)?.filter((it) => it.place === "beside" || file.isUnsearched) ?? [];
    return [...inside, ...beside.map((record) => refresh(record))].sort((a, b) => a.line - b.line);
  });

  const scanned = new Set(files.map(({ path }) => path));
  const closed = records.map((it): ScarRecord =>
    it.state === "open" && scanned.has(it.path) ? { ...resolvedRecord(it), hasVanished: true } : it,
  );
  return { scars, updated: [...new Map([...closed.map((it) => [it.id, it] as const), ...seen]).values()] };
}
