import { rmSync } from "node:fs";
import { confine } from "../system/files";
import { dismissalTest, readDismissals, type Dismissal } from "./dismissals";
import type { Finding } from "./finding";
import { policyOnDisk } from "./policy";
import type { ReviewResult, RuleOutcome } from "./result";

export async function dismissalsOnDisk(root: string): Promise<Dismissal[]> {
  return (await readDismissals(policyOnDisk(root))).dismissals;
}

/** Deletes whatever dismisses the finding. */
export async function restoreFinding(root: string, finding: Finding): Promise<void> {
  const own = (await dismissalsOnDisk(root)).filter((dismissal) => dismissalTest([dismissal])(finding));
  own.forEach(({ file }) => rmSync(confine(root, file)));
}

/** The result under the dismissals that are on disk now. It is the same object when they change nothing. */
export async function applyDismissals(result: ReviewResult): Promise<ReviewResult> {
  const isDismissed = dismissalTest(await dismissalsOnDisk(result.root));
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
