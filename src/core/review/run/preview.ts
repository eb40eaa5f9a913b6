import type { Model, Prompt } from "../../models/model";
import { estimatePromptTokens } from "../../models/task";
import { priceOf } from "../../models/usage/prices";
import { digest } from "../../system/digest";
import { huntTask } from "../checks/bugs/tasks";
import { judgeTask } from "../checks/checklist/tasks";
import type { ReviewOptions } from "../options";
import { MOST_RULES, WRITTEN_PER_RULE } from "../requests/pack";
import type { ReviewResult } from "../result";
import { review } from "../review";

export interface Preview {
  /** The files and rules, and what is sent for each, as in a real review. Ignore its outcomes. */
  planned: ReviewResult;
  prompts: Prompt[];
  inputTokens: number;
  outputTokens: number;
  /** What verifying a hunt's suspicions is likely to send as well. */
  verifyTokens: number;
  /** What all of that would cost, if the model's price is known. */
  usd: number | undefined;
  /** Some requests depend on the answers to others, as for a new rule or a large change, so they may differ. */
  provisional: boolean;
}

/** Of the hunt's own tokens, on the pull requests of docs/judgement.md. */
const VERIFY_SHARE = 0.5;

const ALL_IDS = Array.from({ length: MOST_RULES }, (_, index) => `R${index + 1}`);

/** One reply that fits every task: each rule is per-file, every file is related, and nothing is broken. */
const STAND_IN_REPLY = JSON.stringify({
  perFile: ALL_IDS,
  related: [],
  suspicions: [],
  verdicts: ALL_IDS.map((rule) => ({ rule, findings: [] })),
});

/**
 * What a review would send. It runs the real review against a model that only records, so the two always agree.
 * Previews in a row can share `asked`, so that what an earlier review will have cached is counted once.
 */
export async function preview(options: ReviewOptions, asked?: Set<string>): Promise<Preview> {
  const prompts: Prompt[] = [];
  const recorder: Model = {
    ...(options.model ?? { id: "none", name: "", slots: 8, contextTokens: 200_000 }),
    timeoutSeconds: 60,
    unavailable: undefined,
    refresh: undefined,
    ask(prompt) {
      if (!asked?.has(digest(prompt))) {
        asked?.add(digest(prompt));
        prompts.push(prompt);
      }
      return Promise.resolve({ text: STAND_IN_REPLY, inputTokens: 0, outputTokens: 0 });
    },
  };
  const dry = { ...options, dryRun: true, onFindings: undefined, onProgress: undefined };
  const planned = await review({ ...dry, model: recorder });

  const first = prompts.map((prompt) => ({
    inputTokens: estimatePromptTokens(prompt),
    outputTokens: (prompt.user.match(/^R\d+ @/gm)?.length ?? 0) * WRITTEN_PER_RULE,
  }));
  const verifying = prompts
    .filter(({ schema }) => schema.name === huntTask.name)
    .map((prompt) => ({ inputTokens: Math.round(VERIFY_SHARE * estimatePromptTokens(prompt)), outputTokens: 0 }));
  const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);
  return {
    planned: { ...planned, model: options.model?.name },
    prompts,
    inputTokens: sum(first.map((it) => it.inputTokens)),
    verifyTokens: sum(verifying.map((it) => it.inputTokens)),
    outputTokens: sum(first.map((it) => it.outputTokens)),
    usd: await priceOf(options.model?.priceKey, [...first, ...verifying]),
    provisional: prompts.some(({ schema }) => schema.name !== judgeTask.name && schema.name !== huntTask.name),
  };
}
