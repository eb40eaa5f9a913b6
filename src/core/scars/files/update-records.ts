import type { Checkout } from "../../git/checkout";
import { withLock } from "../../storage/lock";
import { copyRecords } from "../history";
import { readRecords, recordsStore, type ScarRecord } from "../records";
import { replaceBytes, type Replacement } from "./replace-bytes";

const MAX_HISTORY = 500;

/**
 * Changes the records and `files` together, under a lock. So no process sees a comment without its record, and a
 * failure rolls both back. If `update` returns undefined, nothing changes and the result is false.
 */
export function updateRecords(
  checkout: Checkout,
  update: (records: ScarRecord[]) => ScarRecord[] | undefined,
  files: Replacement[] = [],
): Promise<boolean> {
  const store = recordsStore(checkout.gitDir);
  return withLock(store.path, async () => {
    const updated = update(readRecords(checkout.gitDir));
    if (!updated) {
      return false;
    }
    const replaced: Replacement[] = [];
    try {
      for (const file of files) {
        await replaceBytes(checkout, file);
        replaced.push(file);
      }
      store.write({ scars: pruned(updated) });
    } catch (error) {
      for (const file of replaced) {
        // If the rollback fails too, the next listing brings the records up to date with the file.
        await replaceBytes(checkout, { ...file, before: file.after, after: file.before }).catch(() => undefined);
      }
      throw error;
    }
    copyRecords(checkout.gitDir);
    return true;
  });
}

/** Applies `change` to each record, and returns those that it changed. It takes the lock only if there are any. */
export async function changeRecords(
  checkout: Checkout,
  change: (record: ScarRecord) => ScarRecord,
): Promise<ScarRecord[]> {
  const changed = readRecords(checkout.gitDir).flatMap((record) => {
    const updated = change(record);
    return JSON.stringify(updated) === JSON.stringify(record) ? [] : updated;
  });
  if (changed.length > 0) {
    await updateRecords(checkout, (records) => records.map(change));
  }
  return changed;
}

function pruned(records: ScarRecord[]): ScarRecord[] {
  const lastEvent = (record: ScarRecord) => record.resolvedAt ?? record.createdAt;
  const history = records.filter(({ state }) => state !== "open");
  const dropped = new Set(history.sort((a, b) => lastEvent(a).localeCompare(lastEvent(b))).slice(0, -MAX_HISTORY));
  return records.filter((record) => !dropped.has(record));
}
