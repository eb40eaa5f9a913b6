import { outputTokensFor, type Prompt } from "../model";
import type { Connection } from "../parameters";
import { estimateTokens } from "../task";

/**
 * Left to itself, Ollama samples at temperature 1, so that verdicts flicker. It also lets a model that repeats itself
 * run far past the window, and makes room by dropping the prompt.
 */
export function samplingFor({ isLocal, contextTokens, origins, omitted }: Connection, { system, user }: Prompt) {
  if (!isLocal) {
    return {};
  }
  // A model that thinks may use all that the prompt leaves. A guessed window must not cut it short.
  const left = Math.max(contextTokens - estimateTokens(system + user), outputTokensFor(contextTokens));
  const isGuess = origins.contextTokens.place === "default";
  return {
    temperature: omitted.has("temperature") ? undefined : 0,
    max_tokens: isGuess || omitted.has("replyLimit") ? undefined : Math.min(left, outputTokensFor(Infinity)),
  };
}
