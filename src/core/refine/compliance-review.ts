import { guidelineKey, type ListEntry } from "../learn/edit-markdown";
import type { SelectedFile } from "../review";
import { dedent, unwrittenRule, type Rule } from "../rules";
import { reviewApp, type AppReviewOptions } from "./app";
import { unscored, type Stage } from "./stage";

/** Each guideline is a rule of an ordinary review. The score is the share of them that passed. */
export async function complianceReview(
  files: SelectedFile[],
  guidelines: ListEntry[],
  options: AppReviewOptions,
): Promise<Stage> {
  const result = await reviewApp(files, guidelines.map(ruleOf), options);

  const findings = result.findings.map(({ rule, reason, path, line, quote }) => {
    const about = guidelineKey(rule.path, rule.text);
    return { text: reason || rule.text, about, topic: about, path, line, quote };
  });
  const passed = result.rules.filter(({ outcome }) => outcome === "passed");
  const score = Math.round((100 * passed.length) / guidelines.length);
  return result.failure === undefined ? { score, findings } : unscored(result.failure, findings);
}

function ruleOf({ path, text, heading, source, start }: ListEntry): Rule {
  const detail = dedent(source.split("\n").slice(1)).join("\n").trim();
  const place = { group: heading, path, line: start + 1 };
  return unwrittenRule({ kind: "checklist", text, detail, scope: "state", reach: "change", ...place });
}
