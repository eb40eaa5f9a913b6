import { t } from "@vscode/l10n";
import type { Dismissal } from "../review";
import { groupBy } from "../system/group-by";
import { isNoisy, reportsFrom, type Complaint, type Report } from "./complaints";
import type { Guideline } from "./evolve";
import type { Vetted } from "./vet";

export function titleOf({ answers, replaces, text }: Guideline): string {
  if (!replaces.some(({ kind }) => kind === "rule")) {
    return t`Missing rule: ${text}`;
  }
  if (answers.length === 0) {
    return t`Rules merged: ${text}`;
  }
  return answers.some(isNoisy) ? t`Noisy rule, made narrower: ${text}` : t`Ignored rule, made sharper: ${text}`;
}

/** What the rules come from, and how they were tested. */
export function notesOn(rules: Vetted[], dismissals: Dismissal[]): string[] {
  const guidelines = rules.map(({ guideline }) => guideline);
  const complaints = new Set(guidelines.flatMap(({ answers }) => answers));
  const examples = rules.reduce((sum, vetted) => sum + vetted.examples, 0);
  const reworded = new Set(
    guidelines.flatMap(({ replaces, text }) => replaces.flatMap((it) => (it.text === text ? [] : it.text))),
  );
  return [
    ...[...complaints].filter((it) => reportsFrom("guide", it).length === 0).map(describeComplaint),
    t`Tested on ${examples} examples, each judged rightly.`,
    ...(dismissals.some(({ rule }) => reworded.has(rule))
      ? [t`Dismissals of the old wording will no longer apply.`]
      : []),
  ];
}

export function describeWithheld({ guideline }: Vetted): string {
  return t`Not offered, since it failed its test: ${guideline.text}`;
}

export function describeComplaint({ text, reports }: Complaint): string {
  const sources = [...groupBy(reports, ({ source }) => source)].map(([source, own]) => describeSource(source, own));
  return `${text} (${sources.join(", ")})`;
}

function describeSource(source: Report["source"], reports: Report[]): string {
  const count = reports.length;
  switch (source) {
    case "typed":
      return t`you said: ${reports.map(({ text }) => text).join("; ")}`;
    case "scar":
      return count === 1 ? t`1 scar` : t`${count} scars`;
    case "dismissal":
      return count === 1 ? t`1 dismissal` : t`${count} dismissals`;
    default:
      return t`found in ${count} reviews`;
  }
}
