// How each provider's API carries a prompt and streams a reply. The last string of `events` ends the stream.

const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
const named = (value: { type: string; [field: string]: unknown }) => `event: ${value.type}\n${data(value)}`;
const textOf = (messages: any[]) => messages.map(({ content }) => content).join("\n");

const chat = {
  prompt: (body) => textOf(body.messages),
  schema: (body) => body.response_format.json_schema.schema,
  events: (text: string, stop?: string) => [
    data({ choices: [{ index: 0, delta: { role: "assistant", [stop === "refusal" ? "refusal" : "content"]: text } }] }),
    data({ choices: [{ index: 0, delta: {}, finish_reason: stop === "length" ? stop : "stop" }] }) +
      data({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } }) +
      "data: [DONE]\n\n",
  ],
};

const responses = {
  prompt: (body) => `${body.instructions}\n${textOf(body.input)}`,
  schema: (body) => body.text.format.schema,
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
  prompt: (body) => `${body.system}\n${textOf(body.messages)}`,
  schema: (body) => body.output_config.format.schema,
  events: (text: string, stop?: string) => [
    named({
      type: "message_start",
      message: { role: "assistant", content: [], usage: { input_tokens: 100, output_tokens: 0 } },
    }),
    named({ type: "content_block_start", index: 0, content_block: { type: "text", text: "" } }),
    named({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } }),
    named({ type: "content_block_stop", index: 0 }),
    named({
      type: "message_delta",
      delta: { stop_reason: stop === "length" ? "max_tokens" : (stop ?? "end_turn") },
      usage: { output_tokens: 10 },
    }),
    named({ type: "message_stop" }),
  ],
};

export const PROTOCOLS = { "/chat/completions": chat, "/responses": responses, "/messages": messages };
