import { ModelError, type CallOptions, type Model, type Prompt, type Reply, type TokenCounts } from "../model";
import { estimatePromptTokens, estimateTokens } from "../task";
import { isAutomatic, whyOverLimit } from "./daily-limit";
import { recordUsage, type Feature, type Spending } from "./log";
import { priceOf } from "./prices";

/** The same model, with each request priced and recorded. An automatic feature also keeps to the daily limit. */
export function metered(model: Model, feature: Feature, env: NodeJS.ProcessEnv): Model {
  const underWay = new Set<Spending>();
  const priced = async (counts: TokenCounts) => ({ ...counts, usd: await priceOf(model.priceKey, [counts]) });

  async function ask(prompt: Prompt, call: CallOptions): Promise<Reply> {
    const estimate = await priced({ inputTokens: estimatePromptTokens(prompt), outputTokens: 0 });
    const refusal = isAutomatic(feature) ? whyOverLimit(estimate, [...underWay], env) : undefined;
    if (refusal !== undefined) {
      throw new ModelError("daily-limit", refusal);
    }

    const record = async (counts: TokenCounts, text = "") => {
      const spent = await priced(soundCounts(counts, estimate.inputTokens, estimateTokens(text)));
      recordUsage(feature, spent, env);
      return spent;
    };
    const request = { hasBegun: false };
    const unused: TokenCounts[] = [];
    underWay.add(estimate);
    try {
      const reply = await model.ask(prompt, {
        ...call,
        onUnused: (counts) => unused.push(counts),
        onActivity() {
          request.hasBegun = true;
          call.onActivity();
        },
      });
      return { ...reply, ...(await record(reply, reply.text)) };
    } catch (error) {
      // A reply that breaks off, or that we stop, gives no counts. Its input is billed all the same.
      const isBroken = call.signal.aborted || (error instanceof ModelError && error.kind === "transient");
      if (request.hasBegun && isBroken) {
        unused.push(estimate);
      }
      throw error;
    } finally {
      for (const counts of unused) {
        const spent = await record(counts);
        call.onUnused?.(spent);
      }
      underWay.delete(estimate);
    }
  }

  return { ...model, ask };
}

/** Some servers count no tokens, or give something that is no count. Their requests must not look free. */
function soundCounts(counts: TokenCounts, estimatedInput: number, estimatedOutput: number): TokenCounts {
  const countOr = (count = 0, fallback = 0) => (Number.isSafeInteger(count) && count > 0 ? count : fallback);
  return {
    inputTokens: countOr(counts.inputTokens, estimatedInput),
    cacheReadTokens: countOr(counts.cacheReadTokens),
    cacheWriteTokens: countOr(counts.cacheWriteTokens),
    outputTokens: countOr(counts.outputTokens, estimatedOutput),
  };
}
