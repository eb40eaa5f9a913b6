// What the latest findings were: `dismiss` is given only an id, and `learn` asks which keep coming back.
import * as z from "zod/mini";
import type { Source } from "../../git/change";
import type { Repository } from "../../git/repository";
import { statePath } from "../../git/state";
import type { Rule } from "../../rules";
import { Cache } from "../../storage/cache";
import { digest } from "../../system/digest";
import { groupBy } from "../../system/group-by";
import type { Finding } from "../findings/finding";
import { dismissibleOf, dismissibleShape, type Dismissible } from "./dismissals";

const storeOf = (repository: Repository) => new Cache(statePath(repository, "findings"));
/** Sixteen pages, each of bounded length. */
const keyOf = (id: string) => ({ page: id.slice(0, 1), entry: `id ${id}` });
const ruleKeyOf = ({ folder, text }: Rule) => keyOf(digest(folder, text));

const MOST_RELAPSES = 10;
const relapsesShape = z.array(dismissibleShape);
/** `stagedOn` is the commit on top of which a staged review last made the finding. */
const recentShape = z.extend(dismissibleShape, { stagedOn: z.optional(z.string()) });

export function rememberFindings(repository: Repository, findings: Finding[], source: Source): void {
  const store = storeOf(repository);
  const fresh = findings.filter(({ id }) => !store.get(keyOf(id), dismissibleShape));
  const stagedOn = source.kind === "staged" ? repository.parents[0] : undefined;
  for (const finding of stagedOn ? findings : fresh) {
    store.set(keyOf(finding.id), { ...dismissibleOf(finding), stagedOn });
  }

  // One for each review: an old codebase's first review says nothing about habits. Nor does a line that only moved.
  for (const [rule, broken] of groupBy(fresh, (finding) => finding.rule)) {
    const known = store.get(ruleKeyOf(rule), relapsesShape) ?? [];
    const relapse = broken.find(({ path, quote }) => !known.some((it) => it.path === path && it.quote === quote));
    if (relapse) {
      store.set(ruleKeyOf(rule), [...known, dismissibleOf(relapse)].slice(-MOST_RELAPSES));
    }
  }
  store.save();
}

/** For each rule, a finding from each of the latest reviews that found it broken in a new place. */
export function recallRelapses(repository: Repository, rules: Rule[]): Map<Rule, Dismissible[]> {
  const store = storeOf(repository);
  return new Map(rules.map((rule) => [rule, store.get(ruleKeyOf(rule), relapsesShape) ?? []]));
}

export function recallFinding(
  repository: Repository,
  id: string,
): { finding: Dismissible; isStaged: boolean } | undefined {
  const recent = /^[0-9a-f]+$/.test(id) ? storeOf(repository).get(keyOf(id), recentShape) : undefined;
  if (!recent) {
    return undefined;
  }
  const { stagedOn, ...finding } = recent;
  return { finding, isStaged: stagedOn === repository.parents[0] };
}
