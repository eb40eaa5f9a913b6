import { once } from "node:events";
import { createServer, request as send } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { literalAnswer, readPrompt } from "../support/literal-model";
import { PROTOCOLS } from "../support/protocols";

const chat = PROTOCOLS["/chat/completions"];
/** A tiny model often repeats itself until the window is full, which takes minutes on one core. */
const REPLY_TOKENS = Number(process.env.TEST_MODEL_REPLY_TOKENS ?? 120);

export interface Exchange {
  path: string;
  /** The name of the reply's schema. A query has none. */
  task?: string;
  body: any;
  status?: number;
  /** The model's text or the server's error, why it ended, and the server's counts. */
  text: string;
  finish?: string;
  usage?: { prompt_tokens: number; completion_tokens: number };
}

/**
 * Passes requests on to a server with a shorter limit on the reply, and keeps what the two said. A tiny model cannot be trusted to lead a review
 * to its later steps, so a test may answer the first request of a task itself, in `firstReplies`.
 */
export async function startRecorder(target: string) {
  const exchanges: Exchange[] = [];
  const firstReplies = new Map<string | undefined, (literalAnswer: any) => unknown>();
  const proxy = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || "null");
    const exchange: Exchange = { path: request.url!, task: body?.response_format?.json_schema?.name, body, text: "" };
    const script = firstReplies.get(exchange.task);
    if (script) {
      firstReplies.delete(exchange.task);
      const reply = script(literalAnswer(readPrompt(chat.prompt(body), chat.schema(body))));
      response.setHeader("content-type", "text/event-stream");
      return response.end(chat.events(JSON.stringify(reply)).join(""));
    }
    exchanges.push(exchange);

    const limit = body?.max_tokens && Math.min(body.max_tokens, REPLY_TOKENS);
    const sent = body ? JSON.stringify({ ...body, max_tokens: limit }) : "";
    const { method } = request;
    const headers = { "content-type": "application/json" };
    const onward = send(new URL(request.url!, target), { method, headers }, (reply) => {
      exchange.status = reply.statusCode;
      createInterface(reply)
        .on("line", (line) => readLine(line, exchange))
        // A client may hang up as soon as it has the last event.
        .on("error", () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
    });
    onward.on("error", () => response.destroy()).end(sent);
    response.on("close", () => onward.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/v1`,
    exchanges,
    firstReplies,
    stop: () => proxy.close(),
  };
}

function readLine(line: string, exchange: Exchange): void {
  if (exchange.status !== 200) {
    exchange.text += line;
  } else if (line.startsWith("data: {")) {
    const { choices, usage } = JSON.parse(line.slice("data: ".length));
    exchange.text += choices?.[0]?.delta?.content ?? "";
    exchange.finish ??= choices?.[0]?.finish_reason ?? undefined;
    exchange.usage ??= usage;
  }
}
