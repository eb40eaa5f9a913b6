import { Anthropic } from "@anthropic-ai/sdk";
import { outputTokensFor, refusedWith, splitAtSharedStart, type CallOptions, type Prompt, type Reply } from "./model";
import type { Connection } from "./parameters";
import { sdkOptions } from "./transport";

/** The API requires a limit. Older models and other servers refuse a high one, and take this. */
const SHORT_REPLY_TOKENS = 8192;

export async function askMessages(connection: Connection, prompt: Prompt, call: CallOptions): Promise<Reply> {
  const { url, model, contextTokens, omitted } = connection;
  const { system, schema, effort } = prompt;
  const client = new Anthropic({
    // The SDK adds the version itself.
    baseURL: url.replace(/\/v1$/, ""),
    authToken: null,
    streamIdleTimeout: null,
    ...sdkOptions(connection, call, (key) => ["x-api-key", key], ["anthropic-version"]),
  });
  const block = (text: string, isShared: boolean): Anthropic.TextBlockParam => ({
    type: "text",
    text,
    cache_control: isShared && !omitted.has("cache") ? { type: "ephemeral" } : undefined,
  });
  const format = omitted.has("schema") ? undefined : ({ type: "json_schema", schema: schema.json } as const);
  const stream = client.messages.stream(
    {
      model,
      max_tokens: Math.min(outputTokensFor(contextTokens), omitted.has("replyLimit") ? SHORT_REPLY_TOKENS : Infinity),
      system: [block(system, true)],
      messages: [
        { role: "user", content: splitAtSharedStart(prompt).map(({ text, isShared }) => block(text, isShared)) },
      ],
      output_config: format || effort ? { format, effort } : undefined,
    },
    { signal: call.signal },
  );

  const { content, stop_reason, stop_details, usage } = await stream.finalMessage();
  const cacheReadTokens = usage.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
  const inputTokens = usage.input_tokens + cacheReadTokens + cacheWriteTokens;
  const counts = { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens: usage.output_tokens };
  if (stop_reason === "model_context_window_exceeded") {
    call.onUnused?.(counts);
    // A retry would end the same way. `explainFailure` turns this error into an overflow, so the request is split.
    throw new Error(stop_reason);
  }
  const reason = stop_reason === "refusal" ? refusedWith(stop_details?.explanation ?? "") : stop_reason;
  return {
    text: content.map((part) => (part.type === "text" ? part.text : "")).join(""),
    stoppedBy: stop_reason === "end_turn" ? undefined : (reason ?? "incomplete"),
    ...counts,
  };
}
