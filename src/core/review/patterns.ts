import { t } from "@vscode/l10n";
import type { Rule } from "../rules/rule";
import { asSeenBy, isSubject, type SelectedFile } from "./file";
import { findingOnLine, type Finding } from "./finding";
import { findInLine } from "./match-line";
import type { Selection } from "./select";

export function matchPatterns({ checklist, files }: Selection): Finding[] {
  return checklist.rules.flatMap((rule) => files.flatMap((file) => matchPattern(rule, file)));
}

/** The findings of a `@forbid` rule in one file. No model is involved. */
export function matchPattern(rule: Rule, selected: SelectedFile): Finding[] {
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
