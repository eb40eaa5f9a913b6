import { isDeepStrictEqual } from "node:util";
import type { Project } from "../../git/repository";
import { removeFromIndex } from "../../git/staging";
import { confine, pathFrom, removeIfPresent } from "../../system/files";
import { dismissalTest, isDismissalPath, readDismissals, splitDismissed, type Dismissal } from "./dismissals";
import type { Finding } from "../findings/finding";
import { policyOfCheckout, policyOnDisk } from "../select/policy";
import type { ReviewResult, RuleOutcome } from "../result";
import { withUnstagedDismissals } from "../unstaged/find-unstaged";

export async function dismissalsOnDisk(root: string): Promise<Dismissal[]> {
  return (await readDismissals(policyOnDisk(root))).dismissals;
}

async function dismissalsOfCheckout(project: Project): Promise<Dismissal[]> {
  return (await readDismissals(await policyOfCheckout(project))).dismissals;
}

/** Deletes whatever dismisses the finding, from the disk and from the index. */
export async function restoreFinding(project: Project, finding: Finding): Promise<void> {
  const { root, repository } = project;
  const own = (await dismissalsOfCheckout(project)).filter((dismissal) => dismissalTest([dismissal])(finding));
  const files = own.map(({ file }) => confine(root, file));
  if (repository) {
    await removeFromIndex(
      repository,
      files.map((file) => pathFrom(root, file)),
    );
  }
  files.forEach((file) => removeIfPresent(file));
}

type Sorted = Pick<ReviewResult, "findings" | "dismissed">;

/** For a review that ended with no result. It is the same object when the dismissals change nothing. */
export async function applyDismissalsToFindings(project: Project, sorted: Sorted): Promise<Sorted> {
  return sortAgain(sorted, await dismissalsOfCheckout(project));
}

/** The result under the dismissals that are on disk and staged now. It is the same object when they change nothing. */
export async function applyDismissals(project: Project, result: ReviewResult): Promise<ReviewResult> {
  const dismissals = await dismissalsOfCheckout(project);
  const sorted = withOutcomes(result, sortAgain(result, dismissals));
  if (result.source.kind !== "staged") {
    return sorted;
  }
  const rules = result.unstaged?.paths.filter((path) => !isDismissalPath(path)) ?? [];
  const unstaged = await withUnstagedDismissals(project, rules, sorted.dismissed, dismissals);
  return isDeepStrictEqual(unstaged, result.unstaged) ? sorted : { ...sorted, unstaged };
}

function sortAgain(sorted: Sorted, dismissals: Dismissal[]): Sorted {
  const known = new Set([...sorted.findings, ...sorted.dismissed]);
  const next = splitDismissed([...known], dismissals);
  return [...next.findings, ...next.dismissed].every((finding) => known.has(finding)) ? sorted : next;
}

/** The result with other findings, and the outcome of each rule to match. */
export function withOutcomes(result: ReviewResult, { findings, dismissed }: Sorted): ReviewResult {
  if (findings === result.findings) {
    return result;
  }
  const broken = new Set(findings.map((finding) => finding.rule));
  const outcomeOf = ({ rule, outcome, unchecked }: RuleOutcome): RuleOutcome["outcome"] => {
    if (broken.has(rule)) {
      return "failed";
    }
    return outcome !== "failed" ? outcome : unchecked.length > 0 ? "not checked" : "passed";
  };
  const rules = result.rules.map((it) => ({ ...it, outcome: outcomeOf(it) }));
  return { ...result, rules, findings, dismissed };
}
