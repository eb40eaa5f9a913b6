import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { t } from "@vscode/l10n";
import { hasErrno, KanzakiError } from "../system/error";
import { writeAtomically } from "../system/files";
import { readRecords, RECORDS_VERSION, recordsPath, type ScarRecord } from "./records";

const MAX_HISTORY = 500;

/** Waits long enough to take over the lock of a process that was killed. */
const LOCKING = {
  realpath: false,
  stale: 5000,
  retries: { retries: 200, minTimeout: 5, maxTimeout: 100, randomize: true },
};

/**
 * Runs `update` while no other process can. Scars are written to their files in there too, so that nobody
 * acts on a comment without its record. Returning nothing leaves the records as they are.
 */
export async function updateRecords(gitDir: string, update: (records: ScarRecord[]) => ScarRecord[] | undefined) {
  const path = recordsPath(gitDir);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const { lock } = await import("proper-lockfile");
  const release = await lock(path, LOCKING).catch((error: unknown) => {
    throw hasErrno(error, "ELOCKED")
      ? new KanzakiError("busy", t`Another program keeps ${path} locked. Try again in a moment.`)
      : error;
  });

  try {
    const updated = update(readRecords(gitDir));
    if (updated) {
      writeAtomically(path, JSON.stringify({ version: RECORDS_VERSION, scars: pruned(updated) }), { private: true });
    }
    return updated !== undefined;
  } finally {
    await release();
  }
}

function pruned(records: ScarRecord[]): ScarRecord[] {
  const lastEvent = (record: ScarRecord) => record.resolvedAt ?? record.createdAt;
  const history = records.filter(({ state }) => state !== "open");
  const dropped = new Set(history.sort((a, b) => lastEvent(a).localeCompare(lastEvent(b))).slice(0, -MAX_HISTORY));
  return records.filter((record) => !dropped.has(record));
}
