import { lineFollower } from "../../text/follow-line";
import type { ColumnRange } from "../select/match-line";
import type { Finding } from "./finding";

/** Where a finding stands in text that may have been edited since the review. */
export interface FindingPosition extends ColumnRange {
  line: number;
  /** The reviewed line has changed or gone, so the finding may no longer be true. */
  edited: boolean;
}

export type FindingPlace = Pick<Finding, "line" | "span" | "quote" | "removed">;

/** A position for each finding. While the review is running there are no `reviewed` lines, and its quote is used. */
export async function followFindings(findings: FindingPlace[], reviewed: string[] | undefined, current: string[]) {
  const follow = reviewed && (await lineFollower(reviewed, current));
  const locate = (finding: FindingPlace) => {
    const reviewedText = reviewed?.[(finding.line ?? 0) - 1];
    if (!follow || finding.line === undefined || reviewedText === undefined) {
      return { line: Math.max(1, Math.min(nearestQuote(finding, current), current.length)), edited: false };
    }
    const { line, isGone } = follow(finding.line);
    return { line, edited: isGone || current[line - 1] !== reviewedText };
  };

  return findings.map((finding): FindingPosition => {
    const { line, edited } = locate(finding);
    const text = current[line - 1] ?? "";
    const wholeLine = { start: Math.max(0, text.search(/\S/)), end: text.trimEnd().length };
    return { line, edited, ...((edited ? undefined : finding.span) ?? wholeLine) };
  });
}

function nearestQuote({ line, quote, removed }: FindingPlace, current: string[]): number {
  if (line === undefined || removed) {
    return line ?? 1;
  }
  const matches = current.flatMap((text, index) => (text.trim() === quote ? index + 1 : []));
  return matches.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line;
}
