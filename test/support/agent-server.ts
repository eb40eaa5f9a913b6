// A model server for a coding agent's own conversation. Each of the agent's requests gets the script's next step.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { PROTOCOLS, toolCall } from "./protocols";

/** Words that end the model's turn, or a tool call. A tool that takes free text has a string as its input. */
export type Reply = string | { tool: string; input: object | string };

/** Given all the text that the model was sent. */
export type Step = Reply | ((sent: string) => Reply | Promise<Reply>);

const event = (value: any) => `${value.type ? `event: ${value.type}\n` : ""}data: ${JSON.stringify(value)}\n\n`;

function messagesStream(reply: Reply): string {
  return typeof reply === "string" ? PROTOCOLS["/messages"].events(reply).join("") : toolCall(reply.tool, reply.input);
}

/** Codex's model calls its tools from a script. */
function asScript({ tool, input }: Exclude<Reply, string>): string {
  return `// @exec: {"yield_time_ms": 60000}\ntext(await tools.${tool}(${JSON.stringify(input)}));`;
}

function responsesStream(reply: Reply): string {
  const id = randomUUID();
  const item =
    typeof reply === "string"
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: reply }] }
      : { type: "custom_tool_call", call_id: id, name: "exec", input: asScript(reply) };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ]
    .map(event)
    .join("");
}

function geminiStream(reply: Reply): string {
  const part = typeof reply === "string" ? { text: reply } : { functionCall: { name: reply.tool, args: reply.input } };
  return event({ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] });
}

const STREAMS = { "/messages": messagesStream, "/responses": responsesStream, ":streamGenerateContent": geminiStream };

function textsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn);
}

/** `reviewUrl` is the gate's model. A confined agent's hooks can reach it only through this server. */
export async function startAgentServer(steps: Step[], reviewUrl?: string) {
  const requests: string[] = [];
  const failures: unknown[] = [];
  const server = createServer(async (request, response) => {
    const json = Buffer.concat(await request.toArray()).toString();
    if (reviewUrl && request.url!.endsWith("/chat/completions")) {
      const answer = await fetch(`${reviewUrl}/chat/completions`, { method: "POST", body: json });
      return response.writeHead(200, { "content-type": "text/event-stream" }).end(await answer.text());
    }
    const stream = Object.entries(STREAMS).find(([path]) => request.url!.split("?")[0].endsWith(path))?.[1];
    if (!stream) {
      return response.writeHead(404).end();
    }

    const body = JSON.parse(json);
    let reply: Reply = "Done.";
    // A request with no tools is a side question, such as for a title.
    if (body.tools?.length || body.input?.[0].tools) {
      const step = steps[requests.length] ?? reply;
      requests.push(textsIn(body.messages ?? body.input ?? body.contents).join("\n"));
      try {
        reply = typeof step === "function" ? await step(requests.at(-1)!) : step;
      } catch (error) {
        failures.push(error);
      }
    }
    response.writeHead(200, { "content-type": "text/event-stream" }).end(stream(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    failures,
    stop: () => server.close().closeAllConnections(),
  };
}
