// A result holds the text of every file with a finding. Unpacking all of it at once would block the extension host.
import type { ReviewResult } from "../../core/review/result";
import { groupBy } from "../../core/system/group-by";

const LINES_IN_ONE_MESSAGE = 20_000;

export interface LinesReceiver {
  onReviewedLines: (files: [path: string, lines: string[]][]) => unknown;
}

/** On the core thread: sends the lines ahead in parts, and returns the result without them. */
export async function sendLinesAhead(result: ReviewResult, { onReviewedLines }: LinesReceiver): Promise<ReviewResult> {
  let total = 0;
  const parts = groupBy(result.reviewedLines, ([, lines]) =>
    Math.floor((total += lines.length) / LINES_IN_ONE_MESSAGE),
  );
  for (const part of parts.values()) {
    await onReviewedLines(part);
  }
  return { ...result, reviewedLines: new Map() };
}

/** On the host: runs such a job, and puts its result together again. */
export async function receiveResult(run: (receiver: LinesReceiver) => Promise<ReviewResult>): Promise<ReviewResult> {
  const reviewedLines = new Map<string, string[]>();
  const result = await run({ onReviewedLines: (files) => files.forEach((file) => reviewedLines.set(...file)) });
  return { ...result, reviewedLines };
}
