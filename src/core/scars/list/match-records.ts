import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../../git/repository";
import { digest } from "../../system/digest";
import { groupBy } from "../../system/group-by";
import { withSnapshot } from "../answers/snapshots";
import type { ScarComment } from "../comments/find";
import type { ScarRecord } from "../records";
import { derivedId, hashLine, newRecord, type ScarredFile } from "../scar";
import { committedAmong, scarsFoundIn, typedAmong } from "./origin";
import { byWords, byWordsAndPlace, pairOff, type ScarIdentity, type FoundScar } from "./pair";

type Candidate = ScarIdentity & { record: ScarRecord };

/**
 * Finds the record of each comment that the user left, and makes one for a comment that they typed. A comment that is
 * not in the result came with someone's code.
 */
export async function matchRecords(
  repository: Repository,
  files: ScarredFile[],
  records: ScarRecord[],
): Promise<Map<ScarComment, ScarRecord>> {
  const owned = new Map<ScarComment, ScarRecord>();
  const found = new Map(files.map((file) => [file.path, scarsFoundIn(file)]));
  const unmatched = new Set(records.filter(({ place, answer }) => place !== "beside" && answer === undefined));
  let committed = new Map<FoundScar, FoundScar>();

  const pending = () => {
    const isPending = (it: FoundScar) => !owned.has(it.comment) && !committed.has(it);
    const byPath = [...found].map(([path, all]) => [path, all.filter(isPending)] as const);
    return new Map(byPath.filter(([, left]) => left.length > 0));
  };
  const match = (keyOf: (it: ScarIdentity) => string, fits: (record: ScarRecord, path: string) => boolean) => {
    for (const [path, left] of pending()) {
      const candidates = [...unmatched].filter((record) => fits(record, path)).map((it) => candidateOf(it, left));
      for (const [{ comment }, { record }] of pairOff(new Set(left), new Set(candidates), keyOf)) {
        owned.set(comment, record);
        unmatched.delete(record);
      }
    }
  };
  const isOpenHere = (record: ScarRecord, path: string) => record.path === path && record.state !== "resolved";

  // This usually matches every scar, so git is not run.
  match(byWordsAndPlace, isOpenHere);
  const leftOver = pending();
  committed = await committedAmong(repository, new Map([...found].filter(([path]) => leftOver.has(path))));

  const gone = [...groupBy(leftOver.size > 0 ? unmatched : [], ({ path }) => path).keys()].filter(
    (path) => !existsSync(join(repository.root, path)),
  );
  const hasLeftFile = ({ state, path, isErased }: ScarRecord) =>
    state === "open" && (isErased === true || gone.includes(path) || (found.has(path) && !leftOver.has(path)));

  // The user's own scar was committed. Since then its code has changed or moved, or another branch was checked out.
  for (const path of leftOver.keys()) {
    const own = [...unmatched].filter((it) =>
      it.path === path ? it.state === "open" || it.hasVanished : hasLeftFile(it),
    );
    for (const scar of leftOver.get(path) ?? []) {
      const original = committed.get(scar);
      const record = original && own.find((it) => unmatched.has(it) && wasLeftAt(it, original));
      if (record) {
        owned.set(scar.comment, record);
        unmatched.delete(record);
      }
    }
  }

  // In turn: the code under a scar changed; a scar came back from a stash or an undo; its file was renamed; its
  // code moved to another file; its file was renamed and changed.
  match(byWords, isOpenHere);
  match(byWordsAndPlace, (record, path) => record.path === path);
  match(byWordsAndPlace, (record) => gone.includes(record.path) || hasLeftFile(record));
  match(byWords, (record) => gone.includes(record.path) && record.state === "open");

  const typed = await typedAmong(repository, pending());
  const taken = new Set(records.map(({ id }) => id));
  for (const file of files) {
    for (const { comment } of found.get(file.path)?.filter((it) => typed.has(it)) ?? []) {
      // The id is not random. If the record cannot be saved, the next listing must give the same one.
      const id = unusedId(derivedId(file, comment), taken);
      const record: ScarRecord = { ...newRecord(file, comment.target, comment, comment), id, author: "unconfirmed" };
      owned.set(comment, await withSnapshot(repository, record, file, comment.target));
    }
  }
  return owned;
}

function wasLeftAt(record: ScarRecord, scar: FoundScar): boolean {
  return byWords(record) === byWords(scar) && [record.under, hashLine(record.quote)].includes(scar.targetHash);
}

function unusedId(seed: string, taken: Set<string>): string {
  const id = digest(seed).slice(0, 8);
  return taken.has(id) ? unusedId(id, taken) : id;
}

/** Version 0.1.0 stored a directive after the scar, such as `# noqa`, as part of the record's text. */
function candidateOf(record: ScarRecord, found: FoundScar[]): Candidate {
  const { text } = found.find(({ comment }) => comment.fullText === record.text) ?? record;
  return { kind: record.kind, text, targetHash: record.under, line: record.anchor.line, record };
}
