import { t } from "@vscode/l10n";
import { askWithDeadline } from "../../models/deadline";
import { ModelError, refreshed, type Model } from "../../models/model";
import { readReply } from "../../models/reply";
import { promptOf } from "../../models/task";
import { judgeTask } from "../checks/checklist/tasks";

/** A tiny review: one rule, one line that keeps it and one that breaks it. */
const SAMPLE = `RULES
R1 @diff No \`debugger\` statement

FILES
=== "sample.js"
1+const total = price * count;
2+debugger;`;

interface Probe {
  ok: boolean;
  message: string;
}

/**
 * Makes one tiny request, with nothing of the user's in it, to learn whether a model can review.
 * Rejects when cancelled.
 */
export async function probeModel(given: Model, signal?: AbortSignal): Promise<Probe> {
  const model = await refreshed(given, signal);
  if (model.unavailable !== undefined) {
    return { ok: false, message: model.unavailable };
  }
  const started = performance.now();
  const reply = await askWithDeadline(model, promptOf(judgeTask, SAMPLE), { signal });
  if (reply instanceof ModelError) {
    return { ok: false, message: reply.message };
  }
  if (reply.stoppedBy) {
    return {
      ok: false,
      message: t`${model.name} stopped before it had answered (${reply.stoppedBy}). Use another model.`,
    };
  }

  const findings = readReply(reply.text, judgeTask.shape)?.verdicts.flatMap((verdict) => verdict.findings);
  if (!findings) {
    return {
      ok: false,
      message: t`${model.name} did not reply with the JSON that was asked for. Use a model that supports structured output.`,
    };
  }
  if (findings.length === 0 || !findings.every(({ quote }) => quote.includes("debugger"))) {
    return { ok: false, message: t`${model.name} misjudged a two-line sample. Use a stronger model.` };
  }
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  return { ok: true, message: t`${model.name} can review: it found the fault in a two-line sample, in ${seconds} s.` };
}
