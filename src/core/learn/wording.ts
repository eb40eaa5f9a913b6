import { t } from "@vscode/l10n";
import type { Dismissal } from "../review";
import { groupBy } from "../system/group-by";
import { isNoisy, type Complaint, type Occurrence } from "./complaints";
import type { Guideline } from "./evolve";
import type { Proposal } from "./proposal";
import type { TestedRule } from "./validate-rules";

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
export function notesOn(rules: TestedRule[], dismissals: Dismissal[]): string[] {
  const guidelines = rules.map(({ guideline }) => guideline);
  const complaints = new Set(guidelines.flatMap(({ answers }) => answers));
  const examples = rules.reduce((sum, tested) => sum + tested.examples, 0);
  const reworded = new Set(
    guidelines.flatMap(({ replaces, text }) => replaces.flatMap((it) => (it.text === text ? [] : it.text))),
  );
  return [
    ...[...complaints].map(describeComplaint),
    t`Tested on ${examples} examples, each judged rightly.`,
    ...(dismissals.some(({ rule }) => reworded.has(rule))
      ? [t`Dismissals of the old wording will no longer apply.`]
      : []),
  ];
}

export function describeWithheld({ guideline }: TestedRule): string {
  return t`Not offered, since it failed its test: ${guideline.text}`;
}

export function describeSkipped({ title }: Proposal, reason: string): string {
  return t`Skipped "${title}". ${reason}`;
}

export function describeComplaint({ text, occurrences }: Complaint): string {
  const sources = [...groupBy(occurrences, ({ source }) => source)].map(([source, own]) => describeSource(source, own));
  return `${text} (${sources.join(", ")})`;
}

function describeSource(source: Occurrence["source"], occurrences: Occurrence[]): string {
  const count = occurrences.length;
  switch (source) {
    case "typed":
      return t`you said: ${occurrences.map(({ text }) => text).join("; ")}`;
    case "scar":
      return count === 1 ? t`1 scar` : t`${count} scars`;
    case "dismissal":
      return count === 1 ? t`1 dismissal` : t`${count} dismissals`;
    default:
      return t`found in ${count} reviews`;
  }
}
