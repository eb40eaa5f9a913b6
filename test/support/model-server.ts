import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { literalAnswer, readPrompt, type Asked } from "./literal-model";
import { PROTOCOLS, schemaInPrompt } from "./protocols";

export interface Received extends Asked {
  url: string;
  headers: IncomingHttpHeaders;
  body: any;
}

/** What a script can do in place of returning the reply as a value or as text. */
export class Fault {
  constructor(readonly act: (response: ServerResponse, events: (text: string, stop?: string) => string[]) => void) {}

  static status(status: number, error: object = { message: "Scripted failure" }, headers = {}) {
    return new Fault((response) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify({ type: "error", error })),
    );
  }

  /** A web page, or any JSON. */
  static body(status: number, body: string | object) {
    const [type, text] = typeof body === "string" ? ["text/html", body] : ["application/json", JSON.stringify(body)];
    return new Fault((response) => response.writeHead(status, { "content-type": type }).end(text));
  }

  /** A whole stream that ends for `stop`: "length" or "refusal". */
  static stopped(stop: string, text: string) {
    return new Fault((response, events) => response.end(events(text, stop).join("")));
  }

  /** A stream that closes before its final event. */
  static broken(text: string) {
    return new Fault((response, events) => response.end(events(text).slice(0, -1).join("")));
  }

  static readonly stall = new Fault((response, events) => response.write(events("{")[0]));
}

/** A real HTTP server for the three providers' protocols. Only its answers are made up. */
export class ModelServer {
  requests: Received[] = [];
  /** Given the literal model's answer, returns the one to send. It may be async. */
  script: (answer: any, request: Received) => unknown = (answer) => answer;
  /** What it says about itself, by path, as a local server does. Requests for these are listed in `queries`. */
  pages: Record<string, (body: any) => unknown> = {};
  queries: string[] = [];
  private readonly server: Server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || "null");
    const protocol = Object.entries(PROTOCOLS).find(([path]) => request.url!.split("?")[0].endsWith(path))?.[1];
    if (!protocol) {
      this.queries.push(request.url!);
      const page = this.pages[request.url!.split("?")[0]];
      return page ? response.end(JSON.stringify(page(body))) : response.writeHead(404).end();
    }

    const prompt = protocol.prompt(body);
    const received = {
      ...readPrompt(prompt, protocol.schema(body) ?? schemaInPrompt(prompt)),
      url: request.url!,
      headers: request.headers,
      body,
    };
    this.requests.push(received);
    const reply = await this.script(literalAnswer(received), received);
    response.setHeader("content-type", "text/event-stream");
    return reply instanceof Fault
      ? reply.act(response, protocol.events)
      : response.end(protocol.events(typeof reply === "string" ? reply : JSON.stringify(reply)).join(""));
  });

  static async start(): Promise<ModelServer> {
    const model = new ModelServer();
    await new Promise<void>((listening) => model.server.listen(0, "127.0.0.1", listening));
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  /** Makes it the model, with the slots and window of a hosted one. */
  get env() {
    return { KANZAKI_BASE_URL: this.url, KANZAKI_CONCURRENCY: "8", KANZAKI_CONTEXT_TOKENS: "200000" };
  }

  /** Everything that was sent. */
  get sent(): string {
    return this.requests.map((request) => request.prompt).join("\n");
  }

  asked(task: string): Received[] {
    return this.requests.filter((request) => request.task === task);
  }

  /** Scripts one task, and leaves the others to the literal model. */
  on(task: string, script: ModelServer["script"]): void {
    const others = this.script;
    this.script = (answer, request) => (request.task === task ? script : others)(answer, request);
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}

/** A fresh server for each test of the enclosing `describe`. */
export function useModel(assign: (model: ModelServer) => void): void {
  let model: ModelServer;
  beforeEach(async () => assign((model = await ModelServer.start())));
  afterEach(() => model.stop());
}
