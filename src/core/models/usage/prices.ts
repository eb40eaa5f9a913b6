import type { Endpoint } from "../endpoint";
import type { PriceKey, TokenCounts } from "../model";

/**
 * The services that bill by the token at a public price, each with its name in the price list. The list's own URL
 * patterns also match plans, gateways and deployments, where the model's name does not say what is paid.
 */
const PROVIDER_BY_ORIGIN: Record<string, string | undefined> = {
  "https://api.anthropic.com": "anthropic",
  "https://api.cerebras.ai": "cerebras",
  "https://api.deepseek.com": "deepseek",
  "https://api.fireworks.ai": "fireworks",
  "https://api.groq.com": "groq",
  "https://api.mistral.ai": "mistral",
  "https://api.openai.com": "openai",
  "https://api.together.xyz": "together",
  "https://api.x.ai": "x-ai",
  "https://generativelanguage.googleapis.com": "google",
  "https://openrouter.ai": "openrouter",
};

export function priceKeyOf({ api, url, model, chatGpt }: Endpoint): PriceKey | undefined {
  const isSubscription = api === "claude-cli" || chatGpt !== undefined;
  const provider = isSubscription ? undefined : PROVIDER_BY_ORIGIN[new URL(url).origin];
  // Gemini lists its models as "models/gemini-…", and a login saves that name.
  return provider === undefined ? undefined : { provider, model: model.replace(/^models\//, "") };
}

/** In US dollars, or nothing if the list lacks the model. Each request is priced alone, as long ones can cost more. */
export async function priceOf(key: PriceKey | undefined, requests: TokenCounts[]): Promise<number | undefined> {
  if (!key || requests.length === 0) {
    return undefined;
  }
  // The list is large, and it is part of the build: it makes no request.
  const { calcPrice } = await import("@pydantic/genai-prices");
  let usd = 0;
  for (const { inputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens } of requests) {
    const usage = {
      // The list throws if a server counts more cached tokens than input.
      input_tokens: Math.max(inputTokens, cacheReadTokens + cacheWriteTokens),
      cache_read_tokens: cacheReadTokens,
      cache_write_tokens: cacheWriteTokens,
      output_tokens: outputTokens,
    };
    const price = calcPrice(usage, key.model, { providerId: key.provider });
    if (!price) {
      return undefined;
    }
    usd += price.total_price;
  }
  return usd;
}

/** A small review costs less than a cent, and must not look free. */
export function formatUsd(usd: number): string {
  return `$${usd > 0 && usd < 0.009 ? Math.max(usd, 0.001).toFixed(3) : usd.toFixed(2)}`;
}
