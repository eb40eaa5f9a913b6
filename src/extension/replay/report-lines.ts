import { t } from "@vscode/l10n";
import type * as vscode from "vscode";
import { formatUsd } from "../../core/models/usage/prices";
import type { Replay } from "../../core/replay/replay";
import { blockedCommits, totalsOf, type RuleReplay, type Trial } from "../../core/replay/tally";
import type { Finding } from "../../core/review/result";
import { explainsFindings } from "../../core/rules/kinds";
import { groupBy } from "../../core/system/group-by";
import { uriInCommit } from "../findings/reviewed-code";
import { linkToRule } from "../uris";

export interface ReportLine {
  depth: number;
  text: string;
  target?: vscode.Uri;
}

const lineOf = (depth: number, text: string, target?: vscode.Uri): ReportLine => ({ depth, text, target });
const BLANK = lineOf(0, "");

/** The rules that were broken most come first. */
export function reportLines(root: string, { commits, rules, notices, usage }: Replay): ReportLine[] {
  const price = usage.usd === undefined ? [] : [formatUsd(usage.usd)];
  const cost = [t`${usage.requests} requests`, t`${usage.inputTokens + usage.outputTokens} tokens`, ...price];
  return [
    lineOf(0, t`Error rules would have stopped ${blockedCommits(rules)} of ${commits.length} commits.`),
    lineOf(0, cost.join(" · ")),
    ...notices.map((notice) => lineOf(0, notice)),
    ...rules.toSorted((a, b) => totalsOf(b).stopped - totalsOf(a).stopped).flatMap((it) => ruleLines(root, it)),
  ];
}

function ruleLines(root: string, { rule, trials }: RuleReplay): ReportLine[] {
  const { stopped, passed, dismissed } = totalsOf({ rule, trials });
  const counts = [
    rule.severity === "error" ? t`${stopped} stopped` : t`${stopped} warned of`,
    t`${passed} passed`,
    ...(dismissed > 0 ? [t`${dismissed} dismissed`] : []),
  ];
  const gaps = [...groupBy(trials, ({ reason }) => reason)].flatMap(([reason, { length }]) =>
    reason === undefined ? [] : lineOf(1, `${t`${length} not checked`}: ${reason}`),
  );
  return [
    BLANK,
    lineOf(0, rule.text, linkToRule(root, rule)),
    lineOf(1, trials.length > 0 ? counts.join(" · ") : t`It applies to none of these commits.`),
    ...gaps,
    ...trials.filter(({ outcome }) => outcome === "failed").flatMap((trial) => commitLines(root, trial)),
  ];
}

function commitLines(root: string, { commit, findings, findingCount }: Trial): ReportLine[] {
  const id = commit.id.slice(0, 7);
  const more = findingCount - findings.length;
  return [
    BLANK,
    lineOf(1, `${id} ${commit.date} ${commit.subject}`),
    ...findings.flatMap((finding) => findingLines(finding, uriInCommit(root, finding, id))),
    ...(more > 0 ? [lineOf(2, t`and ${more} more`)] : []),
  ];
}

function findingLines({ rule, path, line, reason, quote, removed }: Finding, file?: vscode.Uri): ReportLine[] {
  const place = [path, line].filter(Boolean).join(":");
  return [
    ...(place ? [lineOf(2, place, file?.with({ fragment: `L${line ?? 1}` }))] : []),
    ...(quote ? [lineOf(3, `${removed ? "-" : ">"} ${quote}`)] : []),
    ...(explainsFindings(rule) ? [lineOf(3, reason)] : []),
  ];
}
