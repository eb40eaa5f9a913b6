import { t } from "@vscode/l10n";
import type { Rule } from "../rules/rule";
import { isSubject, type SelectedFile } from "./file";
import { findingOnLine, type Finding } from "./finding";
import type { Selection } from "./select";

export function matchPatterns({ checklist, files }: Selection): Finding[] {
  return checklist.rules.flatMap((rule) => files.flatMap((file) => matchPattern(rule, file)));
}

/** The findings of a `@forbid` rule in one file. No model is involved. */
export function matchPattern(rule: Rule, file: SelectedFile): Finding[] {
  const { forbid } = rule;
  if (!forbid || !isSubject(file, rule)) {
    return [];
  }
  const reason = t`Matches ${forbid.literal}`;
  const findings: Finding[] = [];
  file.lines.forEach(({ kind, text }, index) => {
    const span = kind === "added" || (kind === "kept" && rule.scope === "state") ? forbid.find(text) : undefined;
    if (span) {
      findings.push(findingOnLine(rule, reason, file, index, span));
    }
  });
  return findings;
}
