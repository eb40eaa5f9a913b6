// No rule is offered until it parses, applies where the complaints were made, and judges its own examples rightly.
import { t } from "@vscode/l10n";
import { describeTrial, testExamples, type TrialOptions } from "../review/examples";
import { parseRules } from "../rules/parse";
import { toRules, type Rule } from "../rules/rule";
import { groupBy } from "../system/group-by";
import { diagnosisOf } from "./complaints";
import type { Guideline } from "./evolve";
import { readDocument, type Guidance } from "./guidance";
import { ruleEntries, withRule } from "./rules-file";

export interface Vetted {
  guideline: Guideline;
  rulesPath: string;
  /** How many examples it was tested on. */
  examples: number;
  faults: string[];
}

export async function vet(guidelines: Guideline[], guidance: Guidance, options: TrialOptions): Promise<Vetted[]> {
  const drafts = guidelines.map((guideline) => ({ guideline, ...asRule(guideline, guidance, options.project.root) }));
  const rules = drafts.flatMap(({ rule }) => rule ?? []);
  const { trials } = await testExamples({ ...guidance.checklist, rules }, options);

  const byRule = groupBy(trials, ({ rule }) => rule);
  return drafts.map(({ guideline, rulesPath, rule, faults }) => {
    const own = (rule && byRule.get(rule)) ?? [];
    const failed = own.filter(({ outcome }) => outcome !== "right").map(describeTrial);
    const untested = rule && own.length < 2 ? [t`It could not be read back as one rule with its examples.`] : [];
    return { guideline, rulesPath, examples: own.length, faults: [...faults, ...untested, ...failed] };
  });
}

/** The rule as a review would read it once the edit was made. */
function asRule(
  guideline: Guideline,
  { checklist, rulesPath: newRulesPath }: Guidance,
  root: string,
): { rulesPath: string; rule?: Rule; faults: string[] } {
  const homes = guideline.replaces.flatMap(({ path }) => checklist.files.find((file) => file.path === path) ?? []);
  const { path, folder } = homes[0] ?? { path: newRulesPath, folder: "" };
  const before = readDocument(root, path);
  const parsed = parseRules(withRule(before, guideline));
  const failure = (...faults: string[]) => ({ rulesPath: path, faults });
  if (parsed.problems.length > 0) {
    return failure(...parsed.problems.map(({ message }) => message));
  }

  const rules = toRules(parsed, { path, folder }, checklist.paths);
  const rule = rules.findLast(({ text }) => text === guideline.text.normalize("NFC"));
  if (!rule || rules.length !== ruleEntries(before).length - homes.length + 1) {
    return failure(t`It could not be read back as one rule with its examples.`);
  }
  const complained = guideline.answers.filter((complaint) => diagnosisOf(complaint) !== "noisy");
  const paths = complained.flatMap(({ reports }) => reports.flatMap((report) => report.path ?? []));
  return paths.length > 0 && !paths.some(rule.covers)
    ? failure(t`Its globs leave out ${paths[0] ?? ""}, which the complaint was about.`)
    : { rulesPath: path, rule, faults: [] };
}
