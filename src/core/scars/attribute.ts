import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../git/repository";
import { groupBy } from "../system/group-by";
import type { ScarComment } from "./find";
import { committedAmong, sightingsIn, typedAmong } from "./origin";
import { byWords, byWordsAndPlace, pairOff, type Identity, type Sighting } from "./pair";
import type { ScarRecord } from "./records";
import { newRecord, type ScarredFile } from "./scar";

type Candidate = Identity & { record: ScarRecord };

/** Finds the record of each comment that is the user's word, or starts one. The rest came with someone's code. */
export async function attribute(
  repository: Repository,
  files: ScarredFile[],
  records: ScarRecord[],
): Promise<Map<ScarComment, ScarRecord>> {
  const owned = new Map<ScarComment, ScarRecord>();
  const sightings = new Map(files.map((file) => [file.path, sightingsIn(file)]));
  const unclaimed = new Set(records.filter(({ place, answer }) => place !== "beside" && answer === undefined));
  let committed = new Set<Sighting>();

  const pending = () => {
    const isPending = (it: Sighting) => !owned.has(it.comment) && !committed.has(it);
    const byPath = [...sightings].map(([path, all]) => [path, all.filter(isPending)] as const);
    return new Map(byPath.filter(([, left]) => left.length > 0));
  };
  const claim = (keyOf: (it: Identity) => string, fits: (record: ScarRecord, path: string) => boolean) => {
    for (const [path, left] of pending()) {
      const candidates = [...unclaimed].filter((record) => fits(record, path)).map(candidateOf);
      for (const [{ comment }, { record }] of pairOff(new Set(left), new Set(candidates), keyOf)) {
        owned.set(comment, record);
        unclaimed.delete(record);
      }
    }
  };
  const isOpenHere = (record: ScarRecord, path: string) => record.path === path && record.state !== "resolved";

  // Usually this settles every scar, and git is not asked.
  claim(byWordsAndPlace, isOpenHere);
  const unsettled = pending();
  committed = await committedAmong(repository, new Map([...sightings].filter(([path]) => unsettled.has(path))));

  // The code under a scar changed; a scar came back from a stash or an undo; its file was renamed.
  claim(byWords, isOpenHere);
  claim(byWordsAndPlace, (record, path) => record.path === path);
  const gone = [...groupBy(pending().size > 0 ? unclaimed : [], ({ path }) => path).keys()].filter(
    (path) => !existsSync(join(repository.root, path)),
  );
  claim(byWordsAndPlace, (record) => gone.includes(record.path));

  const typed = await typedAmong(repository, pending());
  for (const { path, lines } of files) {
    for (const { comment } of sightings.get(path)?.filter((it) => typed.has(it)) ?? []) {
      owned.set(comment, newRecord(path, lines, comment.target, comment, comment));
    }
  }
  return owned;
}

function candidateOf(record: ScarRecord): Candidate {
  return { kind: record.kind, text: record.text, under: record.under, line: record.anchor.line, record };
}
