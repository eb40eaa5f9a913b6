import { t } from "@vscode/l10n";
import type { Explanation } from "../review";
import { SKIP_REASONS } from "../review/result";
import type { Rule } from "../rules";

/** The rules for a path as lines of text, for a person or for an agent about to write the file. */
export function explanationLines({ path, skip, rules, context }: Explanation): string[] {
  const background = context.length > 0 ? ["", t`Background:`, ...context.flatMap(indented)] : [];
  return [
    skip ? t`${path} is skipped (${SKIP_REASONS[skip]()}).` : t`${path} is reviewed.`,
    ...rules.flatMap(ruleLines),
    ...background,
  ];
}

function ruleLines(rule: Rule): string[] {
  const facts = [
    rule.globs.length > 0
      ? t`The path matches (${rule.globs.join(", ")}).`
      : rule.folder
        ? t`It covers every file in ${rule.folder}/.`
        : t`It covers every file.`,
    rule.when && t`It is asked only when the change matches ${rule.when.literal}.`,
    rule.forbid && t`No line may match ${rule.forbid.literal}.`,
    rule.kind === "bugs" ? t`The model hunts for any defect.` : undefined,
    rule.readsIntent ? t`It reads what the change is for.` : undefined,
    rule.scope === "state" ? t`It judges the whole file.` : undefined,
    rule.references.length > 0 ? t`It consults ${rule.references.join(", ")}.` : undefined,
  ];
  const severity = rule.severity === "error" ? t`error` : t`warning`;
  return [
    "",
    `${rule.path}:${rule.line}  ${severity}  ${rule.text}`,
    ...indented(facts.filter(Boolean).join(" ")),
    ...indented(rule.detail),
  ];
}

function indented(text: string): string[] {
  return text === "" ? [] : text.split("\n").map((line) => `    ${line}`.trimEnd());
}
