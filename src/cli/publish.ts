// The steps of `kanzaki check --publish`. What became of publishing goes to standard error, beside any format.
import { openPullRequest, type OpenPullRequest } from "../core/forges/open-pull-request";
import { publish, publishRefusal } from "../core/forges/publish";
import type { ReviewOptions } from "../core/review";
import type { ReviewResult } from "../core/review/result";
import { KanzakiError } from "../core/system/error";
import { plain, type ProgressLine } from "./terminal";

export async function startPublishing(url: string | true, given: ReviewOptions, progress: ProgressLine) {
  const pull = await openPullRequest(url === true ? undefined : url, given, (waitSeconds) =>
    progress.showWait({ done: 0, total: 0, waitSeconds }),
  );
  return {
    options: pull.options,
    finish: (reviewing: Promise<ReviewResult>, suggests: boolean) => finish(pull, reviewing, suggests),
  };
}

async function finish(pull: OpenPullRequest, reviewing: Promise<ReviewResult>, suggests: boolean) {
  const reviewed = await reviewing.catch(async (error: unknown) => {
    if (error instanceof KanzakiError) {
      warn(await publishRefusal(pull, error.message));
    }
    throw error;
  });
  const { result, problems, report } = await publish(pull, reviewed, suggests);
  warn(problems);
  if (report) {
    process.stderr.write(`${report}\n`);
  }
  return result;
}

function warn(problems: string[]): void {
  problems.forEach((problem) => process.stderr.write(`warning: ${plain(problem)}\n`));
}
