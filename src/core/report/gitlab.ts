import { fingerprintOf } from "../review";
import type { ReviewResult } from "../review/result";
import type { Rule } from "../rules";
import { digest } from "../system/digest";
import { ruleIdOf } from "./json";
import { gapsByReason, isBuiltIn, requiredPlace, shownAt, titleOf } from "./wording";

/** GitLab's Code Quality report. It has no place for notes, so an unchecked rule is an entry too. */
export function toCodeQuality(result: ReviewResult) {
  const gaps = [...gapsByReason(result).values()].flat();
  return [
    ...gaps.map(({ rule, reason }) => {
      const where = requiredPlace(isBuiltIn(rule) ? undefined : rule, result);
      return entry(rule, `Not checked: ${rule.text}. ${reason}`, digest(ruleIdOf(rule), reason), where);
    }),
    ...result.findings.map((finding) => {
      const { rule, path, place, id } = finding;
      const where = requiredPlace(shownAt(finding), result);
      const description = `${[titleOf(finding), finding.reason].filter(Boolean).join(": ")} [${id}]`;
      return entry(rule, description, fingerprintOf(rule, path, place), where);
    }),
  ];
}

function entry(rule: Rule, description: string, fingerprint: string, { path, line }: { path: string; line: number }) {
  return {
    description,
    check_name: `kanzaki/${ruleIdOf(rule)}`,
    fingerprint,
    severity: rule.severity === "error" ? "major" : "minor",
    location: { path, lines: { begin: line } },
  };
}
