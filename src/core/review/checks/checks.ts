import type { Rule } from "../../rules";
import type { Finding } from "../findings/finding";
import type { SelectedFile } from "../select/selected-file";
import { bugCheck } from "./bugs/check";
import type { Check, CheckJob } from "./check";
import { checklistCheck } from "./checklist/check";
import { patternCheck } from "./patterns/check";
import { scarCheck } from "./scars/check";

const CHECKS: Record<Rule["kind"], Check> = {
  pattern: patternCheck,
  scar: scarCheck,
  checklist: checklistCheck,
  bugs: bugCheck,
};

export async function runChecks(job: CheckJob): Promise<void> {
  const rulesOf = (kind: string) => job.selection.checklist.rules.filter((rule) => rule.kind === kind);
  await Promise.all(Object.entries(CHECKS).map(async ([kind, check]) => check.run(rulesOf(kind), job)));
}

/** Nothing when only a whole review can tell. */
export function findAtOnce(rule: Rule, file: SelectedFile): Finding[] | undefined {
  return CHECKS[rule.kind].findIn?.(rule, file);
}
