// `.kanzaki/sources.json` is committed with the rules. It has the passages that each convention file had when it was read.
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { formatVersioned, parseVersioned } from "../../storage/json-store";
import { writeAtomically } from "../../storage/write";
import { KanzakiError } from "../../system/error";
import { confine, readIfPresent } from "../../system/files";
import { decodeSettings } from "../../text/decode-lines";

const RECORD_PATH = ".kanzaki/sources.json";

const recordShape = z.object({
  sources: z.array(
    z.object({
      path: z.string(),
      scope: z.object({ folder: z.string(), globs: z.array(z.string()) }),
      /** Their ids, with spaces between. */
      passages: z.string(),
    }),
  ),
  /** Convention files that were not chosen. They are not reported as new. */
  passedOver: z.array(z.string()),
});

export type SourceRecord = z.output<typeof recordShape>;

/** Nothing if no rules were drafted. */
export async function readRecord(root: string): Promise<SourceRecord | undefined> {
  const bytes = readIfPresent(confine(root, RECORD_PATH));
  const record = bytes && parseVersioned(await decodeSettings(bytes, RECORD_PATH), recordShape);
  if (bytes && !record) {
    throw new KanzakiError(
      "bad-input",
      t`${RECORD_PATH} is damaged or from a newer Kanzaki. Update Kanzaki, or move the file away to start afresh.`,
    );
  }
  return record;
}

export function writeRecord(root: string, record: SourceRecord): void {
  writeAtomically(confine(root, RECORD_PATH), `${formatVersioned(record, 2)}\n`);
}
