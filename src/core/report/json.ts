import { conclusionOf, type Finding, type ReviewResult } from "../review/result";
import type { Rule } from "../rules";
import { digest } from "../system/digest";
import { totalsOf, unstagedLines } from "./wording";

/** Stays the same when a rule moves in its file. */
export function ruleIdOf({ folder, group, globs, text }: Rule): string {
  return digest(folder, group, globs, text).slice(0, 8);
}

/** The format in docs/pipelines.md. Fields may be added to a version, but never changed or taken away. */
export function toJson(result: ReviewResult) {
  return {
    version: 1,
    conclusion: conclusionOf(result),
    source: result.source,
    model: result.model ?? null,
    totals: totalsOf(result),
    findings: result.findings.map(findingJson),
    minor: result.minor.map(findingJson),
    dismissed: result.dismissed.map(findingJson),
    overturned: result.overturned.map(({ finding, reason }) => ({
      ...findingJson(finding),
      overturnedBecause: reason,
    })),
    rules: result.rules.map(({ rule, outcome, reach, unchecked }) => ({
      id: ruleIdOf(rule),
      text: rule.text,
      severity: rule.severity,
      group: rule.group,
      path: rule.path,
      line: rule.line,
      reach: reach ?? null,
      outcome,
      unchecked,
    })),
    files: result.files.map(({ path, status, skip, incomplete }) => ({
      path,
      status,
      outcome: skip ? "skipped" : incomplete ? "incomplete" : "reviewed",
      skipped: skip ?? null,
    })),
    context: result.context.map(({ path, spans, reason, subject }) => ({ path, lines: spans, reason, subject })),
    unstaged: result.unstaged?.paths ?? [],
    notices: [...unstagedLines(result.unstaged), ...result.notices],
    usage: result.usage,
  };
}

function findingJson({ id, rule, path, line, quote, removed, reason, defect, evidence = [] }: Finding) {
  return {
    id,
    ruleId: ruleIdOf(rule),
    rule: rule.text,
    severity: rule.severity,
    path: path ?? null,
    line: line ?? null,
    quote: quote ?? null,
    removed: removed ?? false,
    reason,
    title: defect?.title ?? null,
    trigger: defect?.trigger ?? null,
    consequence: defect?.consequence ?? null,
    evidence,
  };
}
