import { resolve } from "node:path";
import type * as vscode from "vscode";
import type { Finding, ReviewResult, RuleOutcome } from "../../core/review/result";
import { identityOf, toRules, type Reach, type Rule } from "../../core/rules";
import { realPath } from "../../core/system/files";
import type { Results } from "../results";
import type { RulesFile } from "./rules-files";

/** The last review's outcome for the rule that is now on `line`. */
export interface LastOutcome extends Omit<RuleOutcome, "rule" | "reach"> {
  line: number;
  result: ReviewResult;
  findings: Finding[];
  /** The reach that the model chose, when the rule has no tag for it. */
  inferredReach: Reach | undefined;
}

/** A rule keeps its outcome when it moves, and loses it when its text, detail, tags or globs are edited. */
export function lastOutcomes(uri: vscode.Uri, { parsed, paths }: RulesFile, results: Results): LastOutcome[] {
  const file = realPath(uri.fsPath);
  return results.all().flatMap((result) => {
    const rulesPaths = new Set(result.rules.map(({ rule }) => rule.path));
    const path = [...rulesPaths].find((it) => realPath(resolve(result.root, it)) === file);
    if (path === undefined) {
      return [];
    }
    // A review of whole files makes every rule a @state rule.
    const isWhole = result.source.kind === "files" || result.source.kind === "all";
    const keyOf = (rule: Rule) => identityOf(rule, ["severity", "reach", ...(isWhole ? (["scope"] as const) : [])]);
    const judged = new Map(result.rules.filter(({ rule }) => rule.path === path).map((it) => [keyOf(it.rule), it]));
    const findings = result.findings.filter(({ rule }) => rule.path === path);

    return toRules(parsed, { path, folder: "" }, paths ?? []).flatMap((rule) => {
      const last = judged.get(keyOf(rule));
      if (!last || (rule.reach && last.reach && rule.reach !== last.reach)) {
        return [];
      }
      // A rule that was not checked has the default reach, not one that the model chose.
      const isInferred = !rule.reach && !last.rule.reach && rule.kind !== "bugs" && last.outcome !== "not checked";
      return {
        line: rule.line,
        result,
        outcome: last.outcome,
        unchecked: last.unchecked,
        findings: last.outcome === "failed" ? findings.filter((it) => it.rule.line === last.rule.line) : [],
        inferredReach: isInferred ? last.reach : undefined,
      };
    });
  });
}
