import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { locationOf, whyEmpty } from "../../../../core/report/wording";
import type { Estimate } from "../../../../core/review";
import { conclusionOf, type Finding, type ReviewResult } from "../../../../core/review/result";
import type { Rule } from "../../../../core/rules";
import { realPath } from "../../../../core/system/files";
import { renderSummary } from "../../../text-report";

export interface Remark extends Omit<Finding, "rule"> {
  rule: Pick<Rule, "text" | "severity">;
  location: string;
}

/** A review's result as plain data, which can leave its thread. */
export interface Outcome {
  conclusion: ReturnType<typeof conclusionOf> | "empty";
  hasUnchecked: boolean;
  findings: Remark[];
  /** Absolute, and past any link. */
  rulesFiles: string[];
  reviewedLines: ReviewResult["reviewedLines"];
  /** As `kanzaki check` prints them: the totals, then what was skipped or not checked, and the same with -v. */
  headline: string;
  summary: string[];
  details: string[];
  /** Set when nothing was sent, because of its size. */
  held?: Estimate;
}

export function outcomeOf(result: ReviewResult): Outcome {
  const linesOf = (verbose: boolean) =>
    stripVTControlCharacters(renderSummary(result, { verbose, blocksCommit: false }))
      .trimEnd()
      .split("\n");
  const lines = linesOf(false).filter(Boolean);
  const empty = whyEmpty(result);
  return {
    conclusion: empty ? "empty" : conclusionOf(result),
    hasUnchecked: result.rules.some(({ unchecked }) => unchecked.length > 0),
    findings: result.findings.map((finding) => ({
      ...finding,
      rule: { text: finding.rule.text, severity: finding.rule.severity },
      location: locationOf(finding),
    })),
    rulesFiles: [...new Set(result.rules.map(({ rule }) => rule.path))].map((path) =>
      realPath(resolve(result.root, path)),
    ),
    reviewedLines: result.reviewedLines,
    headline: empty ?? lines.at(-1) ?? "",
    summary: lines.slice(0, -1).flatMap((line) => (line === empty ? [] : line.replace(" (-v lists them)", ""))),
    details: linesOf(true).slice(0, -1),
  };
}
