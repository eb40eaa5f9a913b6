// What the stand-ins for GitHub and GitLab share: a real HTTP server, with the diff that git itself makes.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Repo } from "../repo";
import { commitOf, type Person, type ShownThread, type TestForge } from "./test-forge";

export const TOKEN = "forge-token-for-tests";
export const USER_IDS = { bot: 1, writer: 2, reader: 3 };

export interface Note {
  id: number;
  by: Person | "bot";
  body: string;
  /** Set on the first note of a thread. */
  place?: { path: string; line: number; startLine?: number };
  replyTo?: number;
  isResolved?: boolean;
}

export interface Call {
  method: string;
  url: URL;
  body: any;
  authorization?: string;
}

export class Answer {
  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers: Record<string, string> = {},
  ) {}
}

export function refuse(status: number, message: string): never {
  throw new Answer(status, { message });
}

/** Such as `["GET /notes/(\\d+)", (call, id) => …]`. */
export type Route = [string, (call: Call, ...groups: string[]) => unknown];

export abstract class LoopbackForge implements TestForge {
  notes: Note[] = [];
  calls: Call[] = [];
  description = "";
  /** A test can answer in the forge's place, before or after `carryOut`. */
  intercept = (_call: Call, carryOut: () => Answer): Answer => carryOut();
  protected head = "";
  protected base = "";
  protected abstract readonly routes: Route[];
  private lastId = 100;
  private readonly server = createServer((request, response) => void this.serve(request, response));

  constructor(readonly repo: Repo) {}

  abstract get env(): Record<string, string>;

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  get writes(): Call[] {
    return this.calls.filter(({ method, body }) => method !== "GET" && (body?.query?.startsWith("mutation") ?? true));
  }

  async start(): Promise<this> {
    await new Promise<void>((listening) => this.server.listen(0, "127.0.0.1", listening));
    await this.push();
    return this;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  async push() {
    [this.base, this.head] = [commitOf(this.repo, "main"), commitOf(this.repo, "feature")];
  }

  async comment(by: Note["by"], body: string) {
    this.add({ by, body });
  }

  async reply(by: Person, { id }: ShownThread, body: string) {
    this.add({ by, body, replyTo: id });
  }

  async read() {
    const own = this.notes.filter(({ by, replyTo }) => by === "bot" && !replyTo);
    return {
      comments: own.flatMap(({ place, body }) => (place ? [] : body)),
      threads: own.flatMap(({ id, place, body, isResolved = false }) =>
        place ? { id, ...place, body, isResolved } : [],
      ),
    };
  }

  protected add(note: Omit<Note, "id">): Note {
    this.notes.push({ id: ++this.lastId, ...note });
    return this.notes.at(-1)!;
  }

  protected ownNote(id: string): Note {
    const note = this.notes.find((it) => it.id === Number(id)) ?? refuse(404, "Not Found");
    return note.by === "bot" ? note : refuse(403, "Forbidden");
  }

  /** The lines of a file's new side that the page shows, by number. */
  protected shownLines(path: string): Map<number, { hunk: number; oldLine?: number; oldPath: string }> {
    const shown = new Map();
    const diff = this.repo.git("-c", "core.quotePath=false", "diff", "-M", `${this.base}...${this.head}`);
    const patch = diff.split(/^diff --git /m).find((it) => /^\+\+\+ b\/(.*?)\t?$/m.exec(it)?.[1] === path) ?? "";
    const oldPath = /^--- a\/(.*?)\t?$/m.exec(patch)?.[1] ?? path;
    for (const [hunk, text] of patch.split(/^@@ /m).slice(1).entries()) {
      let [oldLine, line] = /-(\d+)\S* \+(\d+)/.exec(text)!.slice(1).map(Number);
      for (const [mark] of text.split("\n").slice(1)) {
        if (mark === "-") oldLine++;
        if (mark === "+") shown.set(line++, { hunk, oldPath });
        if (mark === " ") shown.set(line++, { hunk, oldPath, oldLine: oldLine++ });
      }
    }
    return shown;
  }

  protected page({ url }: Call, items: unknown[], defaultSize: number): Answer {
    const size = Math.min(Number(url.searchParams.get("per_page") ?? defaultSize), 100);
    const page = Number(url.searchParams.get("page") ?? 1);
    const next = new URL(url);
    next.searchParams.set("page", String(page + 1));
    const headers = page * size < items.length ? { link: `<${next}>; rel="next"` } : undefined;
    return new Answer(200, items.slice((page - 1) * size, page * size), headers);
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const bytes = Buffer.concat(await request.toArray());
    const type = request.headers["content-type"] ?? "";
    const body = type.includes("json") ? JSON.parse(bytes.toString() || "null") : undefined;
    const { authorization } = request.headers;
    const call = { method: request.method!, url: new URL(request.url!, this.url), body, authorization };
    this.calls.push(call);
    const answer =
      authorization === `Bearer ${TOKEN}`
        ? this.intercept(call, () => this.carryOut(call))
        : new Answer(401, { message: "Bad credentials" });
    response.writeHead(answer.status, { "content-type": "application/json", ...answer.headers });
    response.end(JSON.stringify(answer.body));
  }

  private carryOut(call: Call): Answer {
    try {
      for (const [pattern, handle] of this.routes) {
        const match = new RegExp(`^${pattern}$`).exec(`${call.method} ${call.url.pathname}`);
        if (match) {
          const answer = handle(call, ...match.slice(1));
          return answer instanceof Answer ? answer : new Answer(call.method === "POST" ? 201 : 200, answer);
        }
      }
      return refuse(404, "Not Found");
    } catch (error) {
      if (error instanceof Answer) return error;
      throw error;
    }
  }
}
