import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../../git/repository";
import { digest } from "../../system/digest";
import { groupBy } from "../../system/group-by";
import type { ScarComment } from "../comments/find";
import type { ScarRecord } from "../records";
import { derivedId, hashLine, newRecord, type ScarredFile } from "../scar";
import { committedAmong, scarsFoundIn, typedAmong } from "./origin";
import { byWords, byWordsAndPlace, pairOff, type ScarIdentity, type FoundScar } from "./pair";

type Candidate = ScarIdentity & { record: ScarRecord };

/** Finds the record of each comment that is the user's word, or starts one. The rest came with someone's code. */
export async function matchRecords(
  repository: Repository,
  files: ScarredFile[],
  records: ScarRecord[],
): Promise<Map<ScarComment, ScarRecord>> {
  const owned = new Map<ScarComment, ScarRecord>();
  const sightings = new Map(files.map((file) => [file.path, scarsFoundIn(file)]));
  const unclaimed = new Set(records.filter(({ place, answer }) => place !== "beside" && answer === undefined));
  let committed = new Map<FoundScar, FoundScar>();

  const pending = () => {
    const isPending = (it: FoundScar) => !owned.has(it.comment) && !committed.has(it);
    const byPath = [...sightings].map(([path, all]) => [path, all.filter(isPending)] as const);
    return new Map(byPath.filter(([, left]) => left.length > 0));
  };
  const claim = (keyOf: (it: ScarIdentity) => string, fits: (record: ScarRecord, path: string) => boolean) => {
    for (const [path, left] of pending()) {
      const candidates = [...unclaimed].filter((record) => fits(record, path)).map((it) => candidateOf(it, left));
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

  // The user's own scar was committed. Since then its code has changed, or another branch was checked out.
  for (const path of unsettled.keys()) {
    const own = [...unclaimed].filter((it) => it.path === path && (it.state === "open" || it.hasVanished));
    for (const sighting of unsettled.get(path) ?? []) {
      const original = committed.get(sighting);
      const record = original && own.find((it) => unclaimed.has(it) && wasLeftAt(it, original));
      if (record) {
        owned.set(sighting.comment, record);
        unclaimed.delete(record);
      }
    }
  }

  // The code under a scar changed; a scar came back from a stash or an undo; its file was renamed.
  claim(byWords, isOpenHere);
  claim(byWordsAndPlace, (record, path) => record.path === path);
  const gone = [...groupBy(pending().size > 0 ? unclaimed : [], ({ path }) => path).keys()].filter(
    (path) => !existsSync(join(repository.root, path)),
  );
  claim(byWordsAndPlace, (record) => gone.includes(record.path));

  const typed = await typedAmong(repository, pending());
  const taken = new Set(records.map(({ id }) => id));
  for (const file of files) {
    for (const { comment } of sightings.get(file.path)?.filter((it) => typed.has(it)) ?? []) {
      // Not random: where the record cannot be saved, the next listing must come to the same id.
      const id = unusedId(derivedId(file, comment), taken);
      owned.set(comment, { ...newRecord(file, comment.target, comment, comment), id });
    }
  }
  return owned;
}

function wasLeftAt(record: ScarRecord, sighting: FoundScar): boolean {
  return byWords(record) === byWords(sighting) && [record.under, hashLine(record.quote)].includes(sighting.under);
}

function unusedId(seed: string, taken: Set<string>): string {
  const id = digest(seed).slice(0, 8);
  return taken.has(id) ? unusedId(id, taken) : id;
}

/** A record from 0.1.0 has a directive that follows the scar's words, such as `# noqa`, in its text. */
function candidateOf(record: ScarRecord, sightings: FoundScar[]): Candidate {
  const { text } = sightings.find(({ comment }) => comment.fullText === record.text) ?? record;
  return { kind: record.kind, text, under: record.under, line: record.anchor.line, record };
}
