// `kanzaki refine` with the real Claude CLI and real ESLint. Only what the model says is scripted.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { provideEslint } from "../../../src/core/refine/eslint";
import { confineAgent } from "../../support/agent-cli";
import { KANZAKI } from "../../support/cli";
import { literalAnswer, readPrompt } from "../../support/literal-model";
import { PROTOCOLS, toolCall } from "../../support/protocols";
import { Repo, tempFolder } from "../../support/repo";

const { prompt: promptOf, events } = PROTOCOLS["/messages"];
const cache = tempFolder();

/** Once for all of these tests, and with this machine's own settings for npm, which the command is not given. */
export function installEslint() {
  return provideEslint({ ...process.env, XDG_CACHE_HOME: cache }, new AbortController().signal, () => {});
}

export interface Script {
  /** The files to write, given the guidelines and the number of the app. A path may lead anywhere. */
  app(guidelines: string, number: number): Record<string, string> | Promise<Record<string, string>>;
  /** Given the literal model's answer, returns the one to send, or an HTTP status. */
  answer?(answer: any, task: string, prompt: string): unknown;
}

export class Workshop {
  readonly repo = new Repo();
  readonly requests: { task: string; model: string; prompt: string; tools: string[] }[] = [];
  private apps = 0;
  private writes: [string, string][] = [];
  interrupt = () => {};

  constructor(private readonly script: Script) {}

  json(name: string): any {
    return JSON.parse(this.repo.read(join("output", name)));
  }

  async refine(...args: string[]) {
    const server = createServer(async (request, response) => {
      const text = Buffer.concat(await request.toArray()).toString();
      const reply = request.url!.includes("/messages") ? await this.reply(JSON.parse(text)) : 404;
      return typeof reply === "number"
        ? response.writeHead(reply).end('{"type":"error","error":{"message":"Scripted failure"}}')
        : response.writeHead(200, { "content-type": "text/event-stream" }).end(reply);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const claude = await confineAgent(
      "claude",
      this.repo,
      `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    );
    try {
      const env = { ...this.repo.env, ...claude.env, XDG_CACHE_HOME: cache };
      const child = spawn(process.execPath, [KANZAKI, "refine", ...args], { cwd: this.repo.root, env });
      this.interrupt = () => void child.kill("SIGINT");
      const [stdout, stderr, [code]] = await Promise.all([
        child.stdout.toArray(),
        child.stderr.toArray(),
        once(child, "close"),
      ]);
      return { code, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
    } finally {
      claude.stop();
      server.close().closeAllConnections();
    }
  }

  private async reply(body: any): Promise<string | number> {
    const prompt = promptOf(body);
    const tools = (body.tools ?? []).map(({ name }) => name);
    const schema = tools[0] === "StructuredOutput" && body.tools[0].input_schema;
    const task = schema ? Object.keys(schema.properties)[0] : "app";
    this.requests.push({ task, model: body.model, prompt, tools });

    if (schema) {
      const literal = literalAnswer(readPrompt(prompt, schema));
      literal.assessments?.forEach((it) => (it.title = "It trusts `request.body`"));
      const answer = this.script.answer?.(literal, task, prompt) ?? literal;
      const nulls = Object.fromEntries(schema.required.map((name) => [name, null]));
      return typeof answer === "number" ? answer : toolCall("StructuredOutput", { ...nulls, ...answer });
    }

    if (!body.messages.some(({ role }) => role === "assistant")) {
      this.writes = Object.entries(await this.script.app(prompt, ++this.apps));
    }
    const [path, content] = this.writes.shift() ?? [];
    return path ? toolCall("Write", { file_path: path, content }) : events("Done.").join("");
  }
}
