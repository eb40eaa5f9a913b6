import { guidelineKey, type ListEntry } from "../learn/edit-markdown";
import { reviewSelection, type SelectedFile, type ReviewOptions } from "../review";
import { NO_RULES, dedent, type Rule } from "../rules";
import { unscored, type Stage } from "./stage";

/** Each guideline is a rule of an ordinary review. The score is the share of them that passed. */
export async function complianceReview(
  files: SelectedFile[],
  guidelines: ListEntry[],
  options: Pick<ReviewOptions, "project" | "model" | "signal">,
): Promise<Stage> {
  const checklist = { ...NO_RULES, rules: guidelines.map(ruleOf) };
  const selection = { files, checklist, references: new Map(), dismissals: [], notices: [] };
  const result = await reviewSelection(selection, { ...options, source: { kind: "all" } });

  const findings = result.findings.map(({ rule, reason, path, line, quote }) => {
    const about = guidelineKey(rule.path, rule.text);
    return { text: reason || rule.text, about, topic: about, path, line, quote };
  });
  const gap = result.rules.find(({ outcome }) => outcome === "not checked")?.unchecked[0];
  const passed = result.rules.filter(({ outcome }) => outcome === "passed");
  return gap
    ? unscored(gap.reason, findings)
    : { score: Math.round((100 * passed.length) / guidelines.length), findings };
}

function ruleOf({ path, text, heading, source, start }: ListEntry): Rule {
  return {
    kind: "checklist",
    text,
    detail: dedent(source.split("\n").slice(1)).join("\n").trim(),
    severity: "error",
    scope: "state",
    reach: "change",
    references: [],
    group: heading,
    globs: [],
    folder: "",
    path,
    line: start + 1,
  };
}
