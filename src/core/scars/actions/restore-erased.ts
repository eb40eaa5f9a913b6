import type { Repository } from "../../git/repository";
import { decodeTextFile } from "../files/text-file";
import { updateRecords } from "../files/update-records";
import { matchRecords } from "../list/match-records";
import { scarsFoundIn } from "../list/origin";
import { byWords, byWordsAndPlace, pairOff } from "../list/pair";
import { readRecords, type ScarRecord } from "../records";
import { refreshedRecord, scarredFile, type Scar } from "../scar";

/**
 * An agent can write a file over a scar that it has never seen. Each such scar of the user's is opened again, beside
 * the file. `before` is what the file held, and `open` has the scars that stand now. Says whether there was one.
 */
export async function restoreErasedScars(
  repository: Repository,
  { path, before }: { path: string; before: Buffer },
  open: Scar[],
  wasSeen: (record: ScarRecord) => boolean,
): Promise<boolean> {
  const file = await scarredFile(repository, path, (await decodeTextFile(repository, path, before)).text);
  const erased = new Set(scarsFoundIn(file));
  const standing = new Set(open.filter(({ comment }) => comment));
  pairOff(erased, standing, byWordsAndPlace);
  pairOff(erased, new Set([...standing].filter((scar) => scar.path === path)), byWords);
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
