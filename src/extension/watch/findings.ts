// The latest review's findings among the live view's files, whichever change it was of.
import type { Finding } from "../../core/review/result";
import { groupBy } from "../../core/system/group-by";
import { memoize } from "../../core/system/memoize";
import type { ChangedFile } from "../../core/watch";
import { placedAt, type PlacedFinding } from "../findings/placed";
import type { EditorReview } from "../results";
import type { Services } from "../services";
import { uriOfSide } from "./diff/sides";

const byPath = memoize((findings: Finding[]) => groupBy(findings, ({ path }) => path));

/** A review of a range that is not checked out says nothing of the working tree. */
export function findingsOn(review: EditorReview | undefined, { path }: ChangedFile): Finding[] {
  return review && !review.fingerprint?.otherCommit ? (byPath(review.findings).get(path) ?? []) : [];
}

/** On the lines of the diff's new side, which may be older or newer than the text that was reviewed. */
export async function placeInDiff(
  { results, thread }: Pick<Services, "results" | "thread">,
  root: string,
  file: ChangedFile,
): Promise<PlacedFinding[]> {
  const review = results.get(root);
  const findings = findingsOn(review, file);
  if (findings.length === 0) {
    return [];
  }
  const reviewed = review?.result?.reviewedLines.get(file.path);
  const positions = await thread.run("follow", { file: file.path, unsaved: file.after, findings, reviewed });
  return findings.flatMap((finding, index) => {
    const position = positions?.[index];
    const inCopy = file.status === "deleted";
    return position ? { ...placedAt(root, finding, uriOfSide("after"), position), review, inCopy } : [];
  });
}

export function lineOf({ range }: PlacedFinding): number {
  return range.start.line + 1;
}
