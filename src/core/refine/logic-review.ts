import { topicOf } from "../learn/complaints";
import type { SelectedFile } from "../review";
import { BUG_RULE } from "../rules";
import { reviewApp, type AppReviewOptions } from "./app";
import { unscored, type Stage } from "./stage";

/** What is left of the score after each defect. Taking off points would give every poor app the same zero. */
const KEPT = { serious: 0.9, minor: 0.98 };

/** The bug hunt, over the whole app. */
export async function logicReview(files: SelectedFile[], options: AppReviewOptions): Promise<Stage> {
  const { findings: serious, minor, failure } = await reviewApp(files, [{ ...BUG_RULE, scope: "state" }], options);

  const findings = [...serious, ...minor].map(({ defect, reason, path, line, quote }) => {
    const text = defect ? `${defect.title}: ${reason}` : reason;
    return { text, topic: topicOf(text), path, line, quote };
  });
  const score = Math.round(100 * KEPT.serious ** serious.length * KEPT.minor ** minor.length);
  return failure === undefined ? { score, findings } : unscored(failure, findings);
}
