import { OpenAI } from "openai";
import { brokenStream } from "./failure";
import { endsInRepetition } from "./local/repetition";
import { samplingFor } from "./local/sampling";
import { refusedWith, splitAtSharedStart, type CallOptions, type Prompt, type Reply, type TokenCounts } from "./model";
import type { Connection } from "./parameters";
import { sdkOptions } from "./transport";

/** Compatible servers have their own words for it. */
const NORMAL_END = /^(stop|eos(_token)?|end_turn)$/i;
/** Left alone, OpenAI writes each whole prompt to its cache at a higher price, and no later request reads that. */
const EXPLICIT = { mode: "explicit" } as const;

function client(connection: Connection, call: CallOptions): OpenAI {
  const options = sdkOptions(connection, call, (key) => ["authorization", `Bearer ${key}`]);
  return new OpenAI({ baseURL: connection.url, ...options });
}

/** The user's message, marked so that only its shared start is cached. */
function cachedParts<Type extends string>(prompt: Prompt, type: Type) {
  return splitAtSharedStart(prompt).map(({ text, isShared }) => ({
    type,
    text,
    prompt_cache_breakpoint: isShared ? EXPLICIT : undefined,
  }));
}

export async function askResponses(connection: Connection, prompt: Prompt, call: CallOptions): Promise<Reply> {
  const { model, omitted, chatGpt } = connection;
  const { system, user, schema, effort } = prompt;
  // A plan is not billed for cache writes, and refuses the options.
  const setsCache = !chatGpt && !omitted.has("cache");
  const format = { type: "json_schema", name: schema.name, schema: schema.json, strict: true } as const;
  const stream = await client(connection, call).responses.create(
    {
      model,
      instructions: system,
      input: [{ role: "user", content: setsCache ? cachedParts(prompt, "input_text") : user }],
      text: omitted.has("schema") ? undefined : { format },
      reasoning: effort && { effort },
      prompt_cache_options: setsCache ? EXPLICIT : undefined,
      store: false,
      stream: true,
    },
    { signal: call.signal },
  );

  let text = "";
  let refusal: string | undefined;
  for await (const event of stream) {
    text += event.type === "response.output_text.delta" ? event.delta : "";
    refusal = event.type === "response.refusal.delta" ? (refusal ?? "") + event.delta : refusal;
    if (event.type === "response.failed" || event.type === "error") {
      throw Object.assign(brokenStream(), { error: event.type === "error" ? event : event.response.error });
    }
    if (event.type === "response.completed" || event.type === "response.incomplete") {
      const { usage, incomplete_details } = event.response;
      const cutBy = event.type === "response.incomplete" ? (incomplete_details?.reason ?? "incomplete") : undefined;
      return {
        text,
        stoppedBy: refusal === undefined ? cutBy : refusedWith(refusal),
        inputTokens: usage?.input_tokens ?? 0,
        ...cacheCounts(usage?.input_tokens_details),
        outputTokens: usage?.output_tokens ?? 0,
      };
    }
  }
  throw brokenStream();
}

export async function askChat(connection: Connection, prompt: Prompt, call: CallOptions): Promise<Reply> {
  const request = chatRequest(connection, prompt);
  const stream = await client(connection, call).chat.completions.create(request, { signal: call.signal });

  const reply: Reply = { text: "", inputTokens: 0, outputTokens: 0 };
  let refusal = "";
  const ends: string[] = [];
  // Compatible servers leave out fields that OpenAI always sends.
  for await (const { choices, usage } of stream as AsyncIterable<Partial<OpenAI.ChatCompletionChunk>>) {
    const choice: Partial<OpenAI.ChatCompletionChunk.Choice> | undefined = choices?.[0];
    reply.text += textOf(choice?.delta?.content ?? "");
    refusal += choice?.delta?.refusal ?? "";
    Object.assign(reply, usage && chatCounts(usage));
    ends.push(...(choice?.finish_reason ? [choice.finish_reason] : []));
  }
  if (ends.length === 0 && !endsInRepetition(reply.text)) {
    throw brokenStream();
  }
  const cutBy = ends.length === 0 ? "repetition" : ends.find((end) => !NORMAL_END.test(end));
  return { ...reply, stoppedBy: refusal ? refusedWith(refusal) : cutBy };
}

function chatRequest(connection: Connection, prompt: Prompt): OpenAI.ChatCompletionCreateParamsStreaming {
  const { url, model, omitted } = connection;
  const { system, user, schema, effort } = prompt;
  // Azure and gateways such as OpenRouter pass on OpenAI's price for cache writes. Other servers have none.
  const isOpenAiModel = new URL(url).hostname.endsWith(".azure.com") || /^openai\/gpt-\d/.test(model);
  const setsCache = isOpenAiModel && !omitted.has("cache");
  const format = {
    type: "json_schema",
    json_schema: { name: schema.name, schema: schema.json, strict: true },
  } as const;
  const anyJson = omitted.has("jsonMode") ? undefined : ({ type: "json_object" } as const);
  return {
    model,
    messages: [
      { role: "system", content: system },
      { role: "user", content: setsCache ? cachedParts(prompt, "text") : user },
    ],
    response_format: omitted.has("schema") ? anyJson : format,
    reasoning_effort: effort,
    prompt_cache_options: setsCache ? EXPLICIT : undefined,
    stream: true,
    stream_options: omitted.has("usage") ? undefined : { include_usage: true },
    ...samplingFor(connection, prompt),
  };
}

/** Mistral's reasoning models send a list of parts, with their thinking among them. */
function textOf(content: string | { type: string; text?: string }[]): string {
  return typeof content === "string"
    ? content
    : content.map((part) => (part.type === "text" ? part.text : "")).join("");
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
