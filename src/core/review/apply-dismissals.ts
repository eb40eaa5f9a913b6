import { dismissalTest, readDismissals } from "./dismissals";
import type { ReviewResult, RuleOutcome } from "./result";

/** The result under the dismissals that are on disk now. It is the same object when they change nothing. */
export function applyDismissals(result: ReviewResult): ReviewResult {
  const isDismissed = dismissalTest(readDismissals(result.root).dismissals);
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
