// What each rule did on each commit. A whole `ReviewResult` holds the text of its files, so only this is kept.
import type { MergedCommit } from "../git/history";
import type { Finding, ReviewResult, RuleOutcome } from "../review/result";
import type { Rule } from "../rules";
import { groupBy } from "../system/group-by";

/** One rule on one commit that it applies to. */
export interface Trial {
  commit: MergedCommit;
  outcome: Exclude<RuleOutcome["outcome"], "not applicable">;
  /** The first of them, if there are very many. */
  findings: Finding[];
  findingCount: number;
  dismissedCount: number;
  /** Why some or all of the commit was not checked. */
  reason?: string;
}

export interface RuleReplay {
  rule: Rule;
  /** Newest first. */
  trials: Trial[];
}

const MOST_FINDINGS = 100;

/** A review makes its own copy of each rule. */
export const placeOf = ({ path, line }: Rule) => `${path}:${line}`;

/** By the rule's place. `reason` replaces the review's own. */
export function trialsOf(commit: MergedCommit, result: ReviewResult, reason?: string): Map<string, Trial> {
  const [found, dismissed] = [result.findings, result.dismissed].map((all) => groupBy(all, ({ rule }) => rule));
  const trials = new Map<string, Trial>();
  for (const { rule, outcome, unchecked } of result.rules) {
    const findings = found?.get(rule) ?? [];
    if (outcome !== "not applicable" && rule.kind !== "scar") {
      trials.set(placeOf(rule), {
        commit,
        outcome,
        findings: findings.slice(0, MOST_FINDINGS),
        findingCount: findings.length,
        dismissedCount: dismissed?.get(rule)?.length ?? 0,
        reason: unchecked[0] && (reason ?? unchecked[0].reason),
      });
    }
  }
  return trials;
}

export function uncheckedTrials(commit: MergedCommit, rules: Rule[], reason: string): Map<string, Trial> {
  const trial: Trial = { commit, outcome: "not checked", findings: [], findingCount: 0, dismissedCount: 0, reason };
  return new Map(rules.map((rule) => [placeOf(rule), trial]));
}

export function totalsOf({ trials }: RuleReplay) {
  const commitsThat = (outcome: Trial["outcome"]) => trials.filter((trial) => trial.outcome === outcome).length;
  return {
    stopped: commitsThat("failed"),
    passed: commitsThat("passed"),
    notChecked: commitsThat("not checked"),
    findings: trials.reduce((sum, trial) => sum + trial.findingCount, 0),
    dismissed: trials.reduce((sum, trial) => sum + trial.dismissedCount, 0),
  };
}

/** How many commits an error rule would have stopped. */
export function blockedCommits(rules: RuleReplay[]): number {
  const trials = rules.filter(({ rule }) => rule.severity === "error").flatMap((it) => it.trials);
  return new Set(trials.filter(({ outcome }) => outcome === "failed").map(({ commit }) => commit.id)).size;
}
