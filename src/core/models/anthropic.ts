import { Anthropic } from "@anthropic-ai/sdk";
import type { Endpoint } from "./endpoint";
import { outputTokensFor, type CallOptions, type Prompt, type Reply } from "./model";
import { sdkOptions } from "./transport";

export async function askMessages(
  endpoint: Endpoint,
  { system, user, schema }: Prompt,
  call: CallOptions,
): Promise<Reply> {
  const client = new Anthropic({
    // The SDK adds the version itself.
    baseURL: endpoint.url.replace(/\/v1$/, ""),
    authToken: null,
    streamIdleTimeout: null,
    ...sdkOptions(endpoint, (key) => ["x-api-key", key], call),
  });
  const stream = client.messages.stream(
    {
      model: endpoint.model,
      max_tokens: outputTokensFor(endpoint.contextTokens),
      system,
      messages: [{ role: "user", content: user }],
      output_config: { format: { type: "json_schema", schema: schema.json } },
    },
    { signal: call.signal },
  );

  const { content, stop_reason, usage } = await stream.on("streamEvent", call.onActivity).finalMessage();
  if (stop_reason === "model_context_window_exceeded") {
    // A retry would end the same way. `explainFailure` turns this error into an overflow, so the request is split.
    throw new Error(stop_reason);
  }
  return {
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    stoppedBy: stop_reason === "end_turn" ? undefined : (stop_reason ?? "incomplete"),
    inputTokens: usage.input_tokens + (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0),
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    outputTokens: usage.output_tokens,
  };
}
