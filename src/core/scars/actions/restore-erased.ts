import type { Repository } from "../../git/repository";
import { decodeTextFile } from "../files/text-file";
import { updateRecords } from "../files/update-records";
import { matchRecords } from "../list/match-records";
import { scarsFoundIn } from "../list/origin";
import { byWords, byWordsAndPlace, pairOff } from "../list/pair";
import { readRecords, type ScarRecord } from "../records";
import { refreshedRecord, scarredFile, type Scar } from "../scar";

/**
 * An agent can overwrite a scar that it has never seen. This reopens each such scar of the user's, beside the file.
 * `before` is the file's earlier content, and `open` lists the scars that exist now. Returns whether any was reopened.
 */
export async function restoreErasedScars(
  repository: Repository,
  { path, before }: { path: string; before: Buffer },
  open: Scar[],
  wasSeen: (record: ScarRecord) => boolean,
): Promise<boolean> {
  const file = await scarredFile(repository, path, (await decodeTextFile(repository, path, before)).text);
  const erased = new Set(scarsFoundIn(file));
  const present = new Set(open.filter(({ comment }) => comment));
  pairOff(erased, present, byWordsAndPlace);
  pairOff(erased, new Set([...present].filter((scar) => scar.path === path)), byWords);
  if (erased.size === 0) {
    return false;
  }

  const records = readRecords(repository.gitDir);
  const owned = await matchRecords(repository, [file], records);
  const kept = [...erased].flatMap(({ comment }): ScarRecord | [] => {
    const record = owned.get(comment);
    const isUnanswered = record && (record.hasVanished ?? !records.includes(record));
    return isUnanswered && !wasSeen(record)
      ? { ...refreshedRecord(record, file, comment), place: "beside", under: undefined }
      : [];
  });
  const others = (current: ScarRecord[]) => current.filter(({ id }) => !kept.some((record) => record.id === id));
  return kept.length > 0 && updateRecords(repository, (current) => [...others(current), ...kept]);
}
