import type { Endpoint } from "./endpoint";
import { explainFailure } from "./failure";
import type { Model } from "./model";

/** An SDK is loaded by the first request that needs it. */
const ADAPTERS = {
  responses: async () => (await import("./openai")).askResponses,
  chat: async () => (await import("./openai")).askChat,
  messages: async () => (await import("./anthropic")).askMessages,
};

export function connect(endpoint: Endpoint): Model {
  const { api, url, model, slots, contextTokens, timeoutSeconds } = endpoint;
  return {
    id: `${url} ${model}`,
    name: `${model} at ${new URL(url).host}`,
    slots,
    contextTokens,
    timeoutSeconds,
    async ask(prompt, call) {
      const ask = await ADAPTERS[api]();
      return ask(endpoint, prompt, call).catch((error: unknown) => {
        throw explainFailure(error, endpoint);
      });
    },
  };
}
