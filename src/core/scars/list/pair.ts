import { groupBy } from "../../system/group-by";
import type { ScarComment } from "../comments/find";
import { MAX_TEXT_LENGTH, type ScarWords } from "../marker";

/** What tells scars apart. Their words are not enough, since most say "explain this change". */
export interface ScarIdentity extends ScarWords {
  targetHash?: string;
  line: number;
}

/** A comment that was found in a file, before it is matched with a record. */
export type FoundScar = ScarIdentity & { comment: ScarComment };

export const byWords = ({ kind, text }: ScarWords) => `${kind} ${text.slice(0, MAX_TEXT_LENGTH)}`;
export const byWordsAndPlace = (it: ScarIdentity) => `${it.targetHash ?? ""} ${byWords(it)}`;

/** Pairs found scars with known ones that have the same key, one to one. The pairs are removed from both sets. */
export function pairOff<Known extends ScarIdentity>(
  found: Set<FoundScar>,
  known: Set<Known>,
  keyOf: (identity: ScarIdentity) => string,
): [FoundScar, Known][] {
  const candidates = groupBy(known, keyOf);
  const pairs = [...groupBy(found, keyOf)].flatMap(([key, group]) => pairAlike(group, candidates.get(key) ?? []));
  for (const [scar, partner] of pairs) {
    found.delete(scar);
    known.delete(partner);
  }
  return pairs;
}

/** Edits move scars but keep their order. If one list is longer, the nearest lines are paired. */
function pairAlike<Known extends ScarIdentity>(found: FoundScar[], known: Known[]): [FoundScar, Known][] {
  const left = found.toSorted((a, b) => a.line - b.line);
  const right = known.toSorted((a, b) => a.line - b.line);
  const distance = (i: number, j: number) => Math.abs((left[i]?.line ?? 0) - (right[j]?.line ?? 0));

  const pairs: [FoundScar, Known][] = [];
  for (let i = 0, j = 0; i < left.length && j < right.length;) {
    const surplus = left.length - i - (right.length - j);
    if (surplus > 0 && distance(i + 1, j) < distance(i, j)) {
      i++;
    } else if (surplus < 0 && distance(i, j + 1) < distance(i, j)) {
      j++;
    } else {
      pairs.push([left[i++] as FoundScar, right[j++] as Known]);
    }
  }
  return pairs;
}
