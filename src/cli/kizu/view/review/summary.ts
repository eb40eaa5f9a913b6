import { stripVTControlCharacters } from "node:util";
import { whyEmpty } from "../../../../core/report/wording";
import { conclusionOf, type ReviewResult } from "../../../../core/review/result";
import { memoize } from "../../../../core/system/memoize";
import { renderSummary } from "../../../text-report";

/** A result in the words of `kanzaki check`. */
export interface Summary {
  conclusion: ReturnType<typeof conclusionOf> | "empty";
  hasUnchecked: boolean;
  /** The totals. */
  headline: string;
  /** What was skipped or not checked. */
  notes: string[];
  /** The notes as `kanzaki check -v` prints them. */
  details: string[];
}

export const summaryOf = memoize((result: ReviewResult): Summary => {
  const linesOf = (verbose: boolean) =>
    stripVTControlCharacters(renderSummary(result, { verbose, blocksCommit: false }))
      .trimEnd()
      .split("\n");
  const lines = linesOf(false).filter(Boolean);
  const empty = whyEmpty(result);
  return {
    conclusion: empty ? "empty" : conclusionOf(result),
    hasUnchecked: result.rules.some(({ unchecked }) => unchecked.length > 0),
    headline: empty ?? lines.at(-1) ?? "",
    notes: lines.slice(0, -1).flatMap((line) => (line === empty ? [] : line.replace(" (-v lists them)", ""))),
    details: linesOf(true).slice(0, -1),
  };
});
