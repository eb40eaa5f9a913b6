// The review that the editor and the terminal view run on a thread. `state.ts` records how it goes.
import { t } from "@vscode/l10n";
import { ModelError, type Model } from "../../models/model";
import type { ReviewOptions } from "../options";
import type { ReviewResult } from "../result";
import { review } from "../review";
import { fingerprintChange, type ChangeFingerprint } from "./change-fingerprint";
import { preview } from "./preview";

/** One stray key must not run up a bill. */
export const DEFAULT_ASK_ABOVE_TOKENS = 200_000;

/** What a review would send and receive. */
export interface Estimate {
  files: number;
  requests: number;
  inputTokens: number;
  outputTokens: number;
  usd?: number;
}

export interface JobOptions extends ReviewOptions {
  /** A review with more input tokens than this needs the user's consent. */
  askAboveTokens?: number;
  /** The size that the user has agreed to. A change that has grown since needs consent again. */
  confirmed?: Estimate;
}

export interface JobContext extends Required<Pick<ReviewOptions, "signal" | "onProgress" | "onFindings">> {
  onFingerprint: (fingerprint: ChangeFingerprint) => void;
  onTooLarge: (estimate: Estimate) => void;
}

/** A review that is too large sends nothing. The pattern rules and the cache still answer what they can. */
export async function reviewJob(options: JobOptions, context: JobContext): Promise<ReviewResult> {
  const { project, source, customRules, model, confirmed, askAboveTokens = DEFAULT_ASK_ABOVE_TOKENS } = options;
  const { onFingerprint, onTooLarge, ...reporting } = context;
  onFingerprint(await fingerprintChange(project, source, customRules));

  let tooLarge: Estimate | undefined;
  async function refuseIfTooLarge(): Promise<void> {
    const estimate = await estimateOf({ ...options, ...reporting });
    if (estimate.inputTokens > (confirmed?.inputTokens ?? askAboveTokens)) {
      onTooLarge((tooLarge = estimate));
      throw new ModelError(
        "denied",
        t`Nothing was sent, because this review would take about ${estimate.inputTokens.toLocaleString()} tokens. Review again and confirm it, or review less at once.`,
      );
    }
  }

  const result = await review({
    ...options,
    ...reporting,
    model: model && beforeFirstRequest(model, refuseIfTooLarge),
  });
  return tooLarge ? { ...result, usage: { ...result.usage, requests: 0 } } : result;
}

/** An estimate takes time, and a review that makes no request needs none. */
function beforeFirstRequest(model: Model, check: () => Promise<void>): Model {
  let checked: Promise<void> | undefined;
  return { ...model, ask: (prompt, call) => (checked ??= check()).then(() => model.ask(prompt, call)) };
}

async function estimateOf(options: ReviewOptions): Promise<Estimate> {
  const { planned, prompts, inputTokens, verifyTokens, outputTokens, usd } = await preview(options);
  const files = new Set(planned.rules.flatMap(({ sent = [] }) => sent)).size;
  return { files, requests: prompts.length, inputTokens: inputTokens + verifyTokens, outputTokens, usd };
}
