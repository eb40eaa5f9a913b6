import { rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Project } from "../../git/repository";
import { removeFromIndex } from "../../git/staging";
import { confine, pathFrom } from "../../system/files";
import { dismissalTest, isDismissalPath, readDismissals, type Dismissal } from "./dismissals";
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
  files.forEach((file) => rmSync(file, { force: true }));
}

/** The result under the dismissals that are on disk and staged now. It is the same object when they change nothing. */
export async function applyDismissals(project: Project, result: ReviewResult): Promise<ReviewResult> {
  const dismissals = await dismissalsOfCheckout(project);
  const sorted = sortFindings(result, dismissalTest(dismissals));
  if (result.source.kind !== "staged") {
    return sorted;
  }
  const rules = result.unstaged?.paths.filter((path) => !isDismissalPath(path)) ?? [];
  const unstaged = await withUnstagedDismissals(project, rules, sorted.dismissed, dismissals);
  return isDeepStrictEqual(unstaged, result.unstaged) ? sorted : { ...sorted, unstaged };
}

function sortFindings(result: ReviewResult, isDismissed: (finding: Finding) => boolean): ReviewResult {
  if (result.dismissed.every(isDismissed) && !result.findings.some(isDismissed)) {
    return result;
  }

  const all = [...result.findings, ...result.dismissed];
  const findings = all.filter((finding) => !isDismissed(finding));
  const broken = new Set(findings.map((finding) => finding.rule));
  const outcomeOf = ({ rule, outcome, unchecked }: RuleOutcome): RuleOutcome["outcome"] => {
    if (broken.has(rule)) {
      return "failed";
    }
    return outcome !== "failed" ? outcome : unchecked.length > 0 ? "not checked" : "passed";
  };
  const rules = result.rules.map((it) => ({ ...it, outcome: outcomeOf(it) }));
  return { ...result, rules, findings, dismissed: all.filter(isDismissed) };
}
