import { rmSync } from "node:fs";
import { join } from "node:path";
import type { ReviewResult } from "../review/result";
import { ignoreFeedbackFiles } from "../rules/init";
import { confine, listIfPresent } from "../system/files";
import { writeAtomically } from "../system/write";
import { renderFeedback } from "./feedback";

const FEEDBACK_FOLDER = ".kanzaki/reviews";
const FEEDBACK_NAME = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.md$/;
const FILES_KEPT = 50;

/** Writes the feedback file if there are findings, and returns its path from the root. */
export function writeFeedback(result: ReviewResult, time = new Date()): string | undefined {
  if (result.findings.length === 0) {
    return undefined;
  }
  const folder = confine(result.root, FEEDBACK_FOLDER);
  const earlier = listIfPresent(folder)
    .filter((name) => FEEDBACK_NAME.test(name))
    .sort();

  // A cached review takes less than the second that a name can tell apart.
  let stamp = time.getTime();
  while (earlier.includes(nameAt(stamp))) {
    stamp += 1000;
  }
  ignoreFeedbackFiles(result.root);
  writeAtomically(join(folder, nameAt(stamp)), renderFeedback(result, time), { fsync: false });
  earlier.slice(0, 1 - FILES_KEPT).forEach((name) => rmSync(join(folder, name), { force: true }));
  return `${FEEDBACK_FOLDER}/${nameAt(stamp)}`;
}

function nameAt(stamp: number): string {
  return `${new Date(stamp).toISOString().slice(0, 19).replaceAll(":", "-")}.md`;
}
