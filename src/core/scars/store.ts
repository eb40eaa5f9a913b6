import { writeAtomically } from "../system/write";
import { withLock } from "../system/lock";
import { readRecords, RECORDS_VERSION, recordsPath, type ScarRecord } from "./records";

const MAX_HISTORY = 500;

/**
 * Runs `update` while no other process can. Scars are written to their files in there too, so that nobody
 * acts on a comment without its record. Returning nothing leaves the records as they are.
 */
export function updateRecords(gitDir: string, update: (records: ScarRecord[]) => ScarRecord[] | undefined) {
  const path = recordsPath(gitDir);
  return withLock(path, () => {
    const updated = update(readRecords(gitDir));
    if (updated) {
      writeAtomically(path, JSON.stringify({ version: RECORDS_VERSION, scars: pruned(updated) }), { private: true });
    }
    return updated !== undefined;
  });
}

function pruned(records: ScarRecord[]): ScarRecord[] {
  const lastEvent = (record: ScarRecord) => record.resolvedAt ?? record.createdAt;
  const history = records.filter(({ state }) => state !== "open");
  const dropped = new Set(history.sort((a, b) => lastEvent(a).localeCompare(lastEvent(b))).slice(0, -MAX_HISTORY));
  return records.filter((record) => !dropped.has(record));
}
