import { t } from "@vscode/l10n";
import type { Rule } from "../../../rules";
import { findingOnLine, type Finding } from "../../findings/finding";
import { findInLine } from "../../select/match-line";
import { asSeenBy, isSubject, type SelectedFile } from "../../select/selected-file";
import type { Check } from "../check";

export const patternCheck: Check = {
  findIn: matchPattern,

  run(rules, { selection, report }) {
    const judged = rules.map((rule) => ({ rule, files: selection.files.filter((file) => isSubject(file, rule)) }));
    report({ judged, findings: judged.flatMap(({ rule, files }) => files.flatMap((it) => matchPattern(rule, it))) });
  },
};

/** The findings of a `@forbid` rule in one file. No model is involved. */
function matchPattern(rule: Rule, selected: SelectedFile): Finding[] {
  const { forbid } = rule;
  if (!forbid || !isSubject(selected, rule)) {
    return [];
  }
  const file = asSeenBy(rule, selected);
  const reason = t`Matches ${forbid.literal}`;
  const findings: Finding[] = [];
  file.lines.forEach((line, index) => {
    const isJudged = line.kind === "added" || (line.kind === "kept" && rule.scope === "state");
    const match = isJudged ? findInLine(forbid, line) : undefined;
    if (match) {
      findings.push(findingOnLine(rule, reason, file, index, match.span));
    }
  });
  return findings;
}
