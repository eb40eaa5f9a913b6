import type { Endpoint } from "./endpoint";
import { explainFailure, quoteServer } from "./failure";
import { describeSchema, type CallOptions, type Model, type Prompt, type Reply } from "./model";
import { RefusedParameters, type Connection, type Omitted } from "./parameters";
import { BY_DEFAULT } from "./precedence";
import { TruncationGuard } from "./truncation";
import { priceKeyOf } from "./usage/prices";

type Adapter = (connection: Connection, prompt: Prompt, call: CallOptions, env: NodeJS.ProcessEnv) => Promise<Reply>;

/** An SDK is loaded by the first request that needs it. */
const ADAPTERS: Record<Endpoint["api"], () => Promise<Adapter>> = {
  responses: async () => (await import("./openai")).askResponses,
  chat: async () => (await import("./openai")).askChat,
  messages: async () => (await import("./anthropic")).askMessages,
  "claude-cli": async () => (await import("./claude-cli")).askClaudeCli,
};

export function connect(endpoint: Endpoint, env = process.env): Model {
  const { api, url, model, slots, contextTokens, timeoutSeconds, effort, unavailable } = endpoint;
  const isCli = api === "claude-cli";
  const guard = new TruncationGuard();
  const id = `${isCli ? api : url} ${model}`;
  const refused = new RefusedParameters(id, env);
  return {
    id: effort ? `${id} (${effort} effort)` : id,
    name: isCli ? `${model} (Claude CLI)` : `${model} at ${new URL(url).host}`,
    slots,
    contextTokens,
    timeoutSeconds,
    unavailable,
    priceKey: priceKeyOf(endpoint),
    async ask(prompt, call) {
      const ask = await ADAPTERS[api]();
      const authorized = { ...endpoint };
      try {
        if (endpoint.chatGpt) {
          authorized.apiKey = await (await import("./chatgpt/tokens")).freshAccessToken(url, env);
        }
        const send = (it: Prompt) =>
          refused.ask((omitted) =>
            ask({ ...authorized, omitted }, adapted({ ...it, effort: effort ?? it.effort }, omitted), call, env),
          );
        // The providers' own services refuse what does not fit.
        const mayCut = !isCli && !endpoint.chatGpt && endpoint.origins.url.place !== BY_DEFAULT.place;
        const reply = await (mayCut ? guard.ask(send, prompt, new URL(url).host, call.onUnused) : send(prompt));
        return { ...reply, stoppedBy: reply.stoppedBy && quoteServer(reply.stoppedBy, authorized) };
      } catch (error) {
        throw explainFailure(error, authorized);
      }
    },
  };
}

function adapted(prompt: Prompt, omitted: Omitted): Prompt {
  return {
    ...prompt,
    system: omitted.has("schema") ? `${prompt.system}\n\n${describeSchema(prompt)}` : prompt.system,
    effort: omitted.has("effort") ? undefined : prompt.effort,
  };
}
