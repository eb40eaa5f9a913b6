import { t } from "@vscode/l10n";
import { ModelError, type Model } from "../../models/model";
import type { ReviewOptions } from "../options";
import type { ReviewResult } from "../result";
import { review } from "../review";
import { preview } from "./preview";

/** What a review that was held back would have taken. */
export interface Estimate {
  files: number;
  requests: number;
  inputTokens: number;
  outputTokens: number;
}

export interface LargeReviewOptions extends ReviewOptions {
  model: Model;
  /** In input tokens. */
  holdAbove: number;
  onHeld: (estimate: Estimate) => void;
}

/**
 * A review that sends nothing if it would send too much: the pattern rules and the cache then answer what they can.
 * The estimate waits for the first request, so a review that makes none never pays for it.
 */
export async function reviewUnlessLarge(options: LargeReviewOptions): Promise<ReviewResult> {
  const { model, holdAbove, onHeld } = options;
  let clearance: Promise<void> | undefined;
  let held: Estimate | undefined;

  async function clear(): Promise<void> {
    const { planned, prompts, inputTokens, outputTokens } = await preview(options);
    if (inputTokens > holdAbove) {
      const files = new Set(planned.rules.flatMap(({ sent = [] }) => sent)).size;
      onHeld((held = { files, requests: prompts.length, inputTokens, outputTokens }));
      throw new ModelError(
        "denied",
        t`Nothing was sent, because this review would take about ${inputTokens.toLocaleString()} tokens. Review again and confirm it, or review less at once.`,
      );
    }
  }

  const ask: Model["ask"] = (prompt, call) => (clearance ??= clear()).then(() => model.ask(prompt, call));
  const result = await review({ ...options, model: { ...model, ask } });
  return held ? { ...result, usage: { ...result.usage, requests: 0 } } : result;
}
