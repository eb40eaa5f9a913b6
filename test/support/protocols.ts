// How each provider's API carries a prompt and streams a reply. The last string of `events` ends the stream.
import { randomUUID } from "node:crypto";

const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
const named = (value: { type: string; [field: string]: unknown }) => `event: ${value.type}\n${data(value)}`;
/** Of a string, or of a list of messages or blocks. */
const textOf = (value: any): string =>
  Array.isArray(value)
    ? value.map((item) => textOf(item.content ?? item.text ?? "")).join(value[0]?.role ? "\n" : "")
    : value;
/** A request that has no schema of its own describes the reply in its prompt. */
export const schemaInPrompt = (prompt: string) => JSON.parse(/JSON Schema: (.*)/.exec(prompt)![1]);

const chat = {
  prompt: (body) => textOf(body.messages),
  schema: (body) => body.response_format?.json_schema?.schema,
  events: (text: string, stop?: string) => [
    data({ choices: [{ index: 0, delta: { role: "assistant", [stop === "refusal" ? "refusal" : "content"]: text } }] }),
    data({ choices: [{ index: 0, delta: {}, finish_reason: stop === "length" ? stop : "stop" }] }) +
      data({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } }) +
      "data: [DONE]\n\n",
  ],
};

const responses = {
  prompt: (body) => `${body.instructions}\n${textOf(body.input)}`,
  schema: (body) => body.text?.format.schema,
  events: (text: string, stop?: string) => [
    named({ type: "response.created", response: { status: "in_progress" } }),
    named({ type: stop === "refusal" ? "response.refusal.delta" : "response.output_text.delta", delta: text }),
    named({
      type: stop === "length" ? "response.incomplete" : "response.completed",
      response: {
        usage: { input_tokens: 100, output_tokens: 10 },
        incomplete_details: stop === "length" ? { reason: "max_output_tokens" } : null,
      },
    }),
  ],
};

const messages = {
  prompt: (body) => `${textOf(body.system)}\n${textOf(body.messages)}`,
  // The Claude CLI asks for its reply as the input of a tool.
  schema: (body) => body.output_config?.format?.schema ?? body.tools?.[0].input_schema,
  events: (text: string, stop = "end_turn") =>
    messageEvents({ type: "text", text: "" }, { type: "text_delta", text }, stop === "length" ? "max_tokens" : stop),
};

/** A whole Messages stream in which the model calls one tool. */
export function toolCall(name: string, input: unknown): string {
  const block = { type: "tool_use", id: `toolu_${randomUUID()}`, name, input: {} };
  return messageEvents(block, { type: "input_json_delta", partial_json: JSON.stringify(input) }, "tool_use").join("");
}

function messageEvents(content_block: object, delta: object, stop_reason: string): string[] {
  const usage = { input_tokens: 100, output_tokens: 0 };
  return [
    named({
      type: "message_start",
      message: { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
    }),
    named({ type: "content_block_start", index: 0, content_block }),
    named({ type: "content_block_delta", index: 0, delta }),
    named({ type: "content_block_stop", index: 0 }),
    named({ type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 10 } }),
    named({ type: "message_stop" }),
  ];
}

export const PROTOCOLS = { "/chat/completions": chat, "/responses": responses, "/messages": messages };
