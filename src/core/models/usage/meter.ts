import { ModelError, type CallOptions, type Model, type Prompt, type Reply } from "../model";
import { estimatePromptTokens, estimateTokens } from "../task";
import { isAutomatic, whyOverLimit } from "./daily-limit";
import { recordUsage, type Feature, type Spending } from "./log";
import { priceOf } from "./prices";

/** The same model, with each request priced and recorded. An automatic feature also keeps to the daily limit. */
export function metered(model: Model, feature: Feature, env: NodeJS.ProcessEnv): Model {
  const underWay = new Set<Spending>();
  const priced = async <Counts extends Spending>(counts: Counts) => ({
    ...counts,
    usd: await priceOf(model.priceKey, [counts]),
  });

  async function ask(prompt: Prompt, { onActivity, ...call }: CallOptions): Promise<Reply> {
    const estimate = await priced({ inputTokens: estimatePromptTokens(prompt), outputTokens: 0 });
    const refusal = isAutomatic(feature) ? whyOverLimit(estimate, [...underWay], env) : undefined;
    if (refusal !== undefined) {
      throw new ModelError("daily-limit", refusal);
    }

    const request = { hasBegun: false };
    underWay.add(estimate);
    try {
      const reply = await model.ask(prompt, {
        ...call,
        onActivity() {
          request.hasBegun = true;
          onActivity();
        },
      });
      // Some servers count no tokens, and must not look free.
      const counts = { inputTokens: estimate.inputTokens, outputTokens: estimateTokens(reply.text) };
      const spent = await priced(reply.inputTokens > 0 ? reply : { ...reply, ...counts });
      recordUsage(feature, spent, env);
      return spent;
    } catch (error) {
      // A reply that we stop gives no counts, but its input is billed.
      if (request.hasBegun && call.signal.aborted) {
        recordUsage(feature, estimate, env);
      }
      throw error;
    } finally {
      underWay.delete(estimate);
    }
  }

  return { ...model, ask };
}
