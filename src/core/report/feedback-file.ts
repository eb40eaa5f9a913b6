import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { ReviewResult } from "../review/result";
import { ignoreFeedbackFiles } from "../rules";
import { hasErrno, withErrorPath } from "../system/error";
import { confine, listIfPresent, removeIfPresent } from "../system/files";
import { readRegularFile } from "../storage/disk";
import { removeWithDrafts, writeAtomically } from "../storage/write";
import { renderFeedback, withoutTime } from "./feedback";

const FEEDBACK_FOLDER = ".kanzaki/reviews";
const FEEDBACK_NAME = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.md$/;
const FILES_KEPT = 50;

/** The path of the feedback file, if there are findings. It is written unless the latest one says the same. */
export function writeFeedback(result: ReviewResult, time = new Date()): string | undefined {
  if (result.findings.length === 0) {
    return undefined;
  }
  const folder = confine(result.root, FEEDBACK_FOLDER);
  const earlier = listIfPresent(folder)
    .filter((name) => FEEDBACK_NAME.test(name))
    .sort();

  ignoreFeedbackFiles(result.root);
  const [text, latest] = [renderFeedback(result, time), earlier.at(-1)];
  if (latest && withoutTime(readRegularFile(folder, latest, Infinity)?.toString() ?? "") === withoutTime(text)) {
    return `${FEEDBACK_FOLDER}/${latest}`;
  }
  const path = withErrorPath(folder, () => reserve(folder, time.getTime()));
  try {
    writeAtomically(path, text, { fsync: false });
  } catch (error) {
    removeIfPresent(path);
    throw error;
  }
  earlier.slice(0, 1 - FILES_KEPT).forEach((name) => removeWithDrafts(join(folder, name)));
  return `${FEEDBACK_FOLDER}/${basename(path)}`;
}

/** Creates an empty file under the first free name, since two reviews can end in the same second. */
function reserve(folder: string, time: number): string {
  const path = join(folder, nameAt(time));
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(path, "", { flag: "wx" });
    return path;
  } catch (error) {
    if (hasErrno(error, "EEXIST")) {
      return reserve(folder, time + 1000);
    }
    throw error;
  }
}

function nameAt(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19).replaceAll(":", "-")}.md`;
}
