import { bugCheck } from "./bugs/check";
import type { Check, CheckJob } from "./check";
import { checklistCheck } from "./checklist/check";
import { patternCheck } from "./patterns/check";
import { scarCheck } from "./scars/check";

const CHECKS: Check[] = [patternCheck, scarCheck, checklistCheck, bugCheck];

export async function runChecks(job: CheckJob): Promise<void> {
  const rulesOf = ({ kind }: Check) => job.selection.checklist.rules.filter((rule) => rule.kind === kind);
  await Promise.all(CHECKS.map(async (check) => check.run(rulesOf(check), job)));
}
