import { t } from "@vscode/l10n";
import { groupBy } from "../system/group-by";
import { diagnosisOf, type Complaint, type Report } from "./complaints";
import type { Guideline } from "./evolve";
import type { Vetted } from "./vet";

export function titleOf({ answers: [complaint], text }: Guideline): string {
  if (!complaint) {
    return t`Rules merged: ${text}`;
  }
  switch (diagnosisOf(complaint)) {
    case "missing":
      return t`Missing rule: ${text}`;
    case "ignored":
      return t`Ignored rule, made sharper: ${text}`;
    case "noisy":
      return t`Noisy rule, made narrower: ${text}`;
  }
}

export function notesOn({ guideline, rulesPath, examples }: Vetted): string[] {
  const isReworded = guideline.replaces.some(({ path, text }) => path === rulesPath && text !== guideline.text);
  return [
    ...guideline.answers.map(describeComplaint),
    t`Tested on ${examples} examples, each judged rightly.`,
    ...(isReworded ? [t`Dismissals of the old wording will no longer apply.`] : []),
  ];
}

export function describeWithheld({ guideline }: Vetted): string {
  return t`Not offered, since it failed its test: ${guideline.text}`;
}

export function describeComplaint({ text, reports }: Complaint): string {
  const counts = [...groupBy(reports, ({ source }) => source)].map(([source, { length }]) => countOf(source, length));
  return `${text} (${counts.join(", ")})`;
}

function countOf(source: Report["source"], count: number): string {
  switch (source) {
    case "typed":
      return t`your own words`;
    case "scar":
      return count === 1 ? t`1 scar` : t`${count} scars`;
    case "dismissal":
      return count === 1 ? t`1 dismissal` : t`${count} dismissals`;
    default:
      return t`found in ${count} reviews`;
  }
}
