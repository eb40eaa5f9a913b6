// The line of totals that ends a review, in the terminal and in Markdown.
import type { Usage } from "../models/asker";
import { formatUsd } from "../models/usage/prices";
import { conclusionOf, type ReviewResult } from "../review/result";
import { count } from "../text/count";
import { totalsOf, whyEmpty } from "./wording";

const LABELS = { failed: "Failed", incomplete: "Incomplete", passed: "Passed" } as const;

const some = (parts: Record<string, number>) =>
  Object.entries(parts).flatMap(([label, n]) => (n > 0 ? `${n} ${label}` : []));

export function conclusionLabel(result: ReviewResult) {
  return whyEmpty(result) ? "Nothing checked" : LABELS[conclusionOf(result)];
}

/** The counts of findings, of rules and of files, each as a phrase. */
export function countPhrases(result: ReviewResult): string[] {
  const sum = totalsOf(result);
  return [
    [
      count(sum.errors, "error"),
      count(sum.warnings, "warning"),
      ...some({ dismissed: sum.dismissed, overturned: sum.overturned }),
      ...(result.unstaged ? [`${count(result.unstaged.paths.length, "file")} not staged`] : []),
    ],
    [
      `${count(sum.passedRules, "rule")} passed`,
      ...some({ failed: sum.failedRules, "not checked": sum.uncheckedRules }),
    ],
    [
      `${count(sum.reviewedFiles, "file")} reviewed`,
      ...some({ "in part": sum.incompleteFiles, skipped: sum.skippedFiles }),
    ],
  ].map((parts) => parts.join(", "));
}

export function usageParts({ requests, inputTokens, outputTokens, usd }: Usage): string[] {
  return [
    count(requests, "request"),
    ...(requests > 0 ? [count(inputTokens + outputTokens, "token")] : []),
    ...(usd === undefined ? [] : [formatUsd(usd)]),
  ];
}

export function costPhrase({ usage }: ReviewResult): string {
  return [...usageParts(usage), ...some({ cached: usage.cacheHits }), `${usage.seconds.toFixed(1)} s`].join(", ");
}
