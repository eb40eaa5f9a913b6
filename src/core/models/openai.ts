import { OpenAI } from "openai";
import type { Endpoint } from "./endpoint";
import { brokenStream } from "./failure";
import type { CallOptions, Prompt, Reply, TokenCounts } from "./model";
import { sdkOptions } from "./transport";

/** Compatible servers have their own words for it. */
const NORMAL_END = /^(stop|eos(_token)?|end_turn)$/i;

function client(endpoint: Endpoint, call: CallOptions): OpenAI {
  const options = sdkOptions(endpoint, (key) => ["authorization", `Bearer ${key}`], call);
  return new OpenAI({ baseURL: endpoint.url, ...options });
}

export async function askResponses(
  endpoint: Endpoint,
  { system, user, schema }: Prompt,
  call: CallOptions,
): Promise<Reply> {
  const stream = await client(endpoint, call).responses.create(
    {
      model: endpoint.model,
      instructions: system,
      input: [{ role: "user", content: user }],
      text: { format: { type: "json_schema", name: schema.name, schema: schema.json, strict: true } },
      store: false,
      stream: true,
    },
    { signal: call.signal },
  );

  let text = "";
  let refused = false;
  for await (const event of stream) {
    call.onActivity();
    text += event.type === "response.output_text.delta" ? event.delta : "";
    refused ||= event.type === "response.refusal.delta";
    if (event.type === "response.failed" || event.type === "error") {
      const failure = event.type === "error" ? event : event.response.error;
      throw Object.assign(new Error(failure?.message), { code: failure?.code });
    }
    if (event.type === "response.completed" || event.type === "response.incomplete") {
      const { usage, incomplete_details } = event.response;
      const cutBy = event.type === "response.incomplete" ? (incomplete_details?.reason ?? "incomplete") : undefined;
      return {
        text,
        stoppedBy: refused ? "refusal" : cutBy,
        inputTokens: usage?.input_tokens ?? 0,
        ...cacheCounts(usage?.input_tokens_details),
        outputTokens: usage?.output_tokens ?? 0,
      };
    }
  }
  throw brokenStream();
}

export async function askChat(endpoint: Endpoint, { system, user, schema }: Prompt, call: CallOptions): Promise<Reply> {
  const stream = await client(endpoint, call).chat.completions.create(
    {
      model: endpoint.model,
      messages: [
        { role: "system", content: system },
        { role: "user", content: user },
      ],
      response_format: { type: "json_schema", json_schema: { name: schema.name, schema: schema.json, strict: true } },
      stream: true,
      stream_options: { include_usage: true },
    },
    { signal: call.signal },
  );

  const reply: Reply = { text: "", inputTokens: 0, outputTokens: 0 };
  let finish = "";
  // Compatible servers leave out fields that OpenAI always sends.
  for await (const { choices, usage } of stream as AsyncIterable<Partial<OpenAI.ChatCompletionChunk>>) {
    call.onActivity();
    const choice: Partial<OpenAI.ChatCompletionChunk.Choice> | undefined = choices?.[0];
    reply.text += choice?.delta?.content ?? "";
    reply.stoppedBy ??= choice?.delta?.refusal ? "refusal" : undefined;
    Object.assign(reply, usage && chatCounts(usage));
    finish ||= choice?.finish_reason ?? "";
  }
  if (finish === "") {
    throw brokenStream();
  }
  return { ...reply, stoppedBy: reply.stoppedBy ?? (NORMAL_END.test(finish) ? undefined : finish) };
}

function chatCounts(usage: Partial<OpenAI.CompletionUsage>): TokenCounts {
  const inputTokens = usage.prompt_tokens ?? 0;
  return {
    inputTokens,
    ...cacheCounts(usage.prompt_tokens_details),
    // Gemini counts thinking in the total only.
    outputTokens: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - inputTokens),
  };
}

function cacheCounts(details: { cached_tokens?: number; cache_write_tokens?: number } | undefined) {
  return { cacheReadTokens: details?.cached_tokens ?? 0, cacheWriteTokens: details?.cache_write_tokens ?? 0 };
}
