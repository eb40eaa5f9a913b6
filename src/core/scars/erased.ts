import type { Repository } from "../git/repository";
import { attribute } from "./attribute";
import { sightingsIn } from "./origin";
import { byWords, byWordsAndPlace, pairOff } from "./pair";
import { readRecords, type ScarRecord } from "./records";
import { refreshed, scarredFile, type Scar } from "./scar";
import { sourceOf } from "./source";
import { updateRecords } from "./store";

/**
 * An agent can write a file over a scar that it has never seen. Each such scar of the user's is opened again, beside
 * the file. `before` is what the file held, and `open` has the scars that stand now. Says whether there was one.
 */
export async function keepErased(
  repository: Repository,
  { path, before }: { path: string; before: Buffer },
  open: Scar[],
  wasSeen: (record: ScarRecord) => boolean,
): Promise<boolean> {
  const file = await scarredFile(repository, path, (await sourceOf(repository, path, before)).text);
  const erased = new Set(sightingsIn(file));
  const standing = new Set(open.filter(({ comment }) => comment));
  pairOff(erased, standing, byWordsAndPlace);
  pairOff(erased, new Set([...standing].filter((scar) => scar.path === path)), byWords);
  if (erased.size === 0) {
    return false;
  }

  const records = readRecords(repository.gitDir);
  const owned = await attribute(repository, [file], records);
  const kept = [...erased].flatMap(({ comment }): ScarRecord | [] => {
    const record = owned.get(comment);
    const isUnanswered = record && (record.hasVanished ?? !records.includes(record));
    return isUnanswered && !wasSeen(record)
      ? { ...refreshed(record, file, comment), place: "beside", under: undefined }
      : [];
  });
  const others = (current: ScarRecord[]) => current.filter(({ id }) => !kept.some((record) => record.id === id));
  return kept.length > 0 && updateRecords(repository, (current) => [...others(current), ...kept]);
}
