import { t } from "@vscode/l10n";
import type { Dismissal } from "../review";
import { groupBy } from "../system/group-by";
import { splitEditorLines } from "../text/lines";
import { isNoisy, occurrencesFrom, type Complaint, type Occurrence } from "./complaints";
import type { Guideline } from "./evolve";
import type { FileChange, Proposal } from "./proposal";
import { dismissedChanges } from "./rules-file";
import type { Refusal } from "./saved-complaints";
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
    ...guidelines.flatMap(noteOnDismissed),
    ...(dismissals.some(({ rule }) => reworded.has(rule))
      ? [t`Dismissals of the old wording will no longer apply.`]
      : []),
  ];
}

function noteOnDismissed(guideline: Guideline): string[] {
  const all = guideline.answers.flatMap((complaint) => occurrencesFrom("dismissal", complaint)).length;
  const tested = dismissedChanges(guideline).length;
  if (all === 0) {
    return [];
  }
  return tested === 0
    ? [t`None of the dismissed changes was found in git, so it was not tested on them.`]
    : [t`The examples include ${tested} of the ${all} dismissed changes.`];
}

export function describeRefusal({ rule, date }: Refusal): string {
  return t`You refused a rule like this on ${date}: ${rule}`;
}

/** The user's lines that the edit does not keep. One that is only moved or indented anew is kept. */
export function describeRemoved({ path, before, after }: FileChange): string[] {
  const linesOf = (text: string) => splitEditorLines(text).map((line) => line.trim());
  const kept = groupBy(linesOf(after), (line) => line);
  const removed = linesOf(before).filter((line) => line !== "" && kept.get(line)?.pop() === undefined);
  return removed.length > 0 ? [t`Removes this from ${path}: ${removed.join(" ")}`] : [];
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
    case "defect":
      return t`a defect that you chose`;
    default:
      return t`found in ${count} reviews`;
  }
}
