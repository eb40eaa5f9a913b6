import type { Endpoint } from "./endpoint";
import { explainFailure } from "./failure";
import type { CallOptions, Model, Prompt, Reply } from "./model";
import { BY_DEFAULT } from "./precedence";
import { TruncationGuard } from "./truncation";

type Adapter = (endpoint: Endpoint, prompt: Prompt, call: CallOptions, env: NodeJS.ProcessEnv) => Promise<Reply>;

/** An SDK is loaded by the first request that needs it. */
const ADAPTERS: Record<Endpoint["api"], () => Promise<Adapter>> = {
  responses: async () => (await import("./openai")).askResponses,
  chat: async () => (await import("./openai")).askChat,
  messages: async () => (await import("./anthropic")).askMessages,
  "claude-cli": async () => (await import("./claude-cli")).askClaudeCli,
};

export function connect(endpoint: Endpoint, env = process.env): Model {
  const { api, url, model, slots, contextTokens, timeoutSeconds, unavailable } = endpoint;
  const isCli = api === "claude-cli";
  const guard = new TruncationGuard();
  return {
    id: `${isCli ? api : url} ${model}`,
    name: isCli ? `${model} (Claude CLI)` : `${model} at ${new URL(url).host}`,
    slots,
    contextTokens,
    timeoutSeconds,
    unavailable,
    async ask(prompt, call) {
      const ask = await ADAPTERS[api]();
      const authorized = { ...endpoint };
      try {
        if (endpoint.chatGpt) {
          authorized.apiKey = await (await import("./chatgpt/tokens")).freshAccessToken(url, env);
        }
        const send = (it: Prompt) => ask(authorized, it, call, env);
        // The providers' own services refuse what does not fit.
        const mayCut = !isCli && !endpoint.chatGpt && endpoint.origins.url.place !== BY_DEFAULT.place;
        return await (mayCut ? guard.ask(send, prompt, new URL(url).host) : send(prompt));
      } catch (error) {
        throw explainFailure(error, authorized);
      }
    },
  };
}
