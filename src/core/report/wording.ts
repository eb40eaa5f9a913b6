// The phrases that every output shares, so that they agree.
import { t } from "@vscode/l10n";
import type { Source } from "../git/change";
import type { Unstaged } from "../git/staging";
import type { Finding, ReviewResult, RuleOutcome } from "../review/result";
import type { Rule } from "../rules";
import { groupBy } from "../system/group-by";
import { shellWord } from "../system/shell-word";

/** The rule that `--bugs` adds is written in no file, so there is nothing to open. */
export function isBuiltIn({ path }: Rule): boolean {
  return path === "--bugs";
}

/** Where a finding is shown: on its line, at its file, or else at its rule, if that has a file. */
export function shownAt({ path, line, rule }: Finding): { path: string; line?: number } | undefined {
  return path !== undefined ? { path, line } : isBuiltIn(rule) ? undefined : rule;
}

/** For the formats that refuse an entry with no file or no line. */
export function requiredPlace(where: ReturnType<typeof shownAt>, { files }: ReviewResult) {
  return { path: where?.path ?? (files.find(({ skip }) => !skip) ?? files[0])?.path ?? "", line: where?.line ?? 1 };
}

export function locationOf(finding: Finding): string {
  const { path, line } = shownAt(finding) ?? { path: t`the change` };
  return line === undefined ? path : `${path}:${line}`;
}

/** The name of a severity in GitHub annotations and SARIF. */
export function levelOf({ severity }: Rule): "error" | "warning" {
  return severity === "error" ? "error" : "warning";
}

/** A defect has a title of its own. Any other finding goes by its rule. */
export function titleOf({ defect, rule }: Finding): string {
  return defect?.title ?? rule.text;
}

/** What a hunt that found nothing serious has to say. It never says that there is no defect. */
export function huntSummary({ rules, minor, dismissed }: ReviewResult): string | undefined {
  const hunts = rules.filter(({ rule, outcome }) => rule.kind === "bugs" && outcome !== "not applicable");
  if (hunts.length === 0 || hunts.some(({ outcome }) => outcome !== "passed") || dismissed.some((it) => it.defect)) {
    return undefined;
  }
  return minor.length > 0 ? t`No serious defect found` : t`No defect found`;
}

export function describeSource(source: Source): string {
  switch (source.kind) {
    case "staged":
      return t`staged changes`;
    case "working-tree":
      return source.since === undefined ? t`working tree` : t`changes since ${source.since.slice(0, 7)}`;
    case "range":
      return source.range;
    case "files":
      return t`named files`;
    case "all":
      return t`all files`;
  }
}

export function totalsOf({ findings, dismissed, overturned, rules, files }: ReviewResult) {
  const rulesThat = (outcome: RuleOutcome["outcome"]) => rules.filter((it) => it.outcome === outcome).length;
  const errors = findings.filter(({ rule }) => rule.severity === "error").length;
  const read = files.filter((file) => !file.skip);
  const incompleteFiles = read.filter((file) => file.incomplete).length;
  return {
    errors,
    warnings: findings.length - errors,
    dismissed: dismissed.length,
    overturned: overturned.length,
    passedRules: rulesThat("passed"),
    failedRules: rulesThat("failed"),
    uncheckedRules: rulesThat("not checked"),
    inapplicableRules: rulesThat("not applicable"),
    reviewedFiles: read.length - incompleteFiles,
    incompleteFiles,
    skippedFiles: files.length - read.length,
  };
}

/** The rules that were not checked, under each reason. One failure usually stops many rules. */
export function gapsByReason({ rules }: ReviewResult) {
  const gaps = rules.flatMap(({ rule, unchecked }) => unchecked.map((gap) => ({ rule, ...gap })));
  return groupBy(gaps, (gap) => gap.reason);
}

/** Why a review had nothing to judge, when that is so. */
export function whyEmpty({ source, isMerge, files, rules, unstaged }: ReviewResult): string | undefined {
  if (unstaged) {
    return undefined;
  }
  if (files.length === 0 && isMerge) {
    return t`Everything in this merge comes from one of its parents, so there is nothing to review.`;
  }
  if (files.length === 0) {
    return source.kind === "staged"
      ? t`Nothing is staged. Stage a change, or review the working tree.`
      : t`There is nothing to review.`;
  }
  if (rules.length === 0) {
    return t`No rules are written for these files. Add lines that start with "- [ ] " to the rules file.`;
  }
  if (rules.some(({ outcome }) => outcome !== "not applicable")) {
    return undefined;
  }
  return files.every(({ skip }) => skip && skip !== "no-rule")
    ? t`Nothing was checked, because every file was skipped.`
    : t`No rule applies to these files.`;
}

export function whyUnstaged({ paths }: Unstaged): string {
  return t`The review relied on edits that are not staged, so a clone could fail this change: ${paths.join(", ")}`;
}

/** Says which edits are not staged, and how to stage them. In a git path, `:/` is the root from any folder. */
export function unstagedLines(unstaged: Unstaged | undefined, inSubfolder = false): string[] {
  if (!unstaged) {
    return [];
  }
  const paths = unstaged.paths.map((path) => (inSubfolder || /^[-:]/.test(path) ? `:/${path}` : path));
  // `update-index` knows no `:/`.
  const atRoot = inSubfolder ? '-C "$(git rev-parse --show-toplevel)" ' : "";
  const command = [
    ...unstaged.overlooked.map(({ path, flag }) => `git ${atRoot}update-index ${flag} -- ${shellWord(path)}`),
    ["git", "add", ...unstaged.flags, ...paths].map(shellWord).join(" "),
  ].join(" && ");
  return [
    whyUnstaged(unstaged),
    t`Undo the edits, or stage them: ${command}`,
    ...(unstaged.isPartialCommit ? [t`This commit takes only the paths that it names, so name these too.`] : []),
  ];
}
