// No rule is offered until it parses, applies where the complaints were made, and judges its own examples rightly.
import { t } from "@vscode/l10n";
import { ModelError } from "../models/model";
import { describeExampleResult, testExamples, type ExampleOptions } from "../rule-tests/test-examples";
import { examplesIn, parseRules, toRules, covers, type Checklist, type Rule } from "../rules";
import { groupBy } from "../system/group-by";
import { isNoisy } from "./complaints";
import type { Guideline } from "./evolve";
import { readMarkdown, type GuidelineFiles } from "./guideline-files";
import { ruleEntries, withRule } from "./rules-file";

export interface TestedRule {
  guideline: Guideline;
  rulesPath: string;
  /** How many examples it was tested on. */
  examples: number;
  problems: string[];
}

export async function validateRules(
  guidelines: Guideline[],
  files: GuidelineFiles,
  options: ExampleOptions,
): Promise<TestedRule[]> {
  const drafts = guidelines.map((guideline) => ({ guideline, ...asRule(guideline, files, options.project.root) }));
  const rules = drafts.flatMap(({ rule }) => rule ?? []);
  const tested = await problemsOnExamples({ ...files.checklist, rules }, options);
  return drafts.map(({ guideline, rulesPath, rule, problems }) => {
    return { guideline, rulesPath, examples: 0, problems, ...(rule && tested.get(rule)) };
  });
}

/** For each rule that has examples. Rejects if the model fails, because that says nothing about the rules. */
export async function problemsOnExamples(checklist: Checklist, options: ExampleOptions) {
  const { results, result } = await testExamples(checklist, options);
  const gap = result.rules.flatMap(({ unchecked }) => unchecked)[0];
  if (gap) {
    throw new ModelError("failed", gap.reason);
  }
  return new Map(
    [...groupBy(results, ({ rule }) => rule)].map(([rule, own]) => {
      const problems = own.filter(({ outcome }) => outcome !== "right").map(describeExampleResult);
      return [rule, { examples: own.length, problems }];
    }),
  );
}

/** The rule as a review would read it once the edit was made. */
function asRule(
  guideline: Guideline,
  { checklist, paths, rulesPath }: GuidelineFiles,
  root: string,
): { rulesPath: string; rule?: Rule; problems: string[] } {
  const replaced = guideline.replaces.flatMap(
    ({ path, start }) => checklist.rules.find((rule) => rule.path === path && rule.line === start + 1) ?? [],
  );
  const { path, folder } = replaced[0] ?? { path: rulesPath, folder: "" };
  const before = readMarkdown(root, path);
  const parsed = parseRules(withRule(before, guideline));
  if (parsed.problems.length > 0) {
    return { rulesPath: path, problems: parsed.problems.map(({ message }) => message) };
  }

  const rules = toRules(parsed, { path, folder }, paths);
  const rule = rules.findLast(({ text }) => text === guideline.text.normalize("NFC"));
  const isOneRule = rules.length === ruleEntries(before).length - replaced.length + 1;
  if (!rule || !isOneRule || examplesIn(rule.detail).examples.length < guideline.examples.length) {
    return { rulesPath: path, problems: [t`It could not be read back as one rule with its examples.`] };
  }
  const loss = coverageProblem(rule, replaced, guideline, paths);
  return loss === undefined ? { rulesPath: path, rule, problems: [] } : { rulesPath: path, problems: [loss] };
}

/** The rule must cover the files complained of, and all that the rules it replaces did, unless those were noisy. */
function coverageProblem(rule: Rule, replaced: Rule[], { answers }: Guideline, paths: string[]): string | undefined {
  const mayNarrow = answers.some(isNoisy);
  const complainedOf = answers
    .filter((it) => !isNoisy(it))
    .flatMap((it) => it.occurrences.flatMap(({ path }) => path ?? []));
  const isCovered = (path: string) => covers(rule, path);
  const isKept = (wanted: string[]) => (mayNarrow ? wanted.some(isCovered) : wanted.every(isCovered));
  const leftOut = [
    ...(complainedOf.some(isCovered) ? [] : complainedOf),
    ...replaced
      .map((old) => paths.filter((path) => covers(old, path)))
      .flatMap((covered) => (isKept(covered) ? [] : covered)),
  ].find((path) => !covers(rule, path));

  if (leftOut !== undefined) {
    return t`Its globs leave out ${leftOut}, which it must apply to.`;
  }
  const losesPattern = !mayNarrow && !rule.forbid && replaced.some(({ forbid }) => forbid);
  return losesPattern ? t`It drops the pattern of a rule that it replaces.` : undefined;
}
