// A real Gitea, on the loopback address and with its data in a temporary folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Repo } from "../repo";
import { actionsEnv, commitOf, TITLE, type Person, type ShownThread, type TestForge } from "./test-forge";

export const PASSWORD = "for-tests-only-1";
const NOBODY = 65534;

const settings = (port: number) => `APP_NAME=Gitea
[server]
HTTP_ADDR=127.0.0.1
HTTP_PORT=${port}
ROOT_URL=http://127.0.0.1:${port}/
OFFLINE_MODE=true
DISABLE_SSH=true
[database]
DB_TYPE=sqlite3
SQLITE_JOURNAL_MODE=WAL
[security]
INSTALL_LOCK=true
PASSWORD_HASH_ALGO=pbkdf2_v1
[queue]
TYPE=immediate
[cron.update_checker]
ENABLED=false
[log]
LEVEL=Error
`;

async function until(isDone: () => Promise<boolean>): Promise<void> {
  while (!(await isDone().catch(() => false))) await sleep(50);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export class Gitea {
  /** Of the user `kanzaki`, with the scopes that the docs ask for. */
  token = "";
  private repositories = 0;

  private constructor(
    readonly url: string,
    readonly stop: () => Promise<void>,
  ) {}

  static async start(program: string): Promise<Gitea> {
    const [folder, port] = [mkdtempSync(join(tmpdir(), "kanzaki-gitea-")), await freePort()];
    const [binary, ini] = [join(folder, "gitea"), join(folder, "app.ini")];
    copyFileSync(program, binary);
    writeFileSync(ini, settings(port));
    // Gitea does not run as root.
    const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
    if (user) [folder, ini].forEach((path) => chownSync(path, NOBODY, NOBODY));
    const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, HOME: folder } };
    const flags = ["--work-path", folder, "--config", ini];

    const server = spawn(binary, [...flags, "web"], { ...options, stdio: ["ignore", "ignore", "inherit"] });
    const exited = once(server, "exit");
    process.once("exit", () => server.kill("SIGKILL"));
    const gitea = new Gitea(`http://127.0.0.1:${port}`, async () => {
      server.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    });
    await until(async () => server.exitCode !== null || (await fetch(`${gitea.url}/api/healthz`)).ok);

    const account = (name: string) => ({ username: name, password: PASSWORD, email: `${name}@example.invalid` });
    const admin = Object.entries(account("site")).map(([key, value]) => `--${key}=${value}`);
    await promisify(execFile)(binary, [...flags, "admin", "user", "create", "--admin", ...admin], options);
    for (const name of ["writer", "reader", "kanzaki"]) {
      await gitea.api("site", "POST admin/users", { ...account(name), must_change_password: false });
    }
    const scopes = ["write:repository", "write:issue", "read:user"];
    gitea.token = (await gitea.api("kanzaki", "POST users/kanzaki/tokens", { name: "ci", scopes })).sha1;
    return gitea;
  }

  async api(user: string, route: string, body?: object): Promise<any> {
    const [method, path] = route.split(" ");
    const headers = { authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}`, "content-type": "application/json" };
    const response = await fetch(`${this.url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`);
    return response.headers.get("content-type")?.includes("json") && text ? JSON.parse(text) : text;
  }

  /** The HTML of a comment. */
  render(text: string, repository: string): Promise<string> {
    return this.api("writer", "POST markdown", { Text: text, Mode: "comment", Context: `/${repository}` });
  }

  /** In a new private repository of the user `writer`, or of an organization that this user owns. */
  async open(repo: Repo, { organization = "", name = `shop${++this.repositories}`, title = TITLE } = {}) {
    if (organization) await this.api("writer", "POST orgs", { username: organization });
    const create = organization ? `POST orgs/${organization}/repos` : "POST user/repos";
    const { full_name: repository } = await this.api("writer", create, { name, private: true });
    await this.api("writer", `PUT repos/${repository}/collaborators/reader`, { permission: "read" });
    await this.api("writer", `PUT repos/${repository}/collaborators/kanzaki`, { permission: "write" });
    const pull = new GiteaPullRequest(this, repo, repository);
    await pull.pushBranches();
    await this.api("writer", `POST repos/${repository}/pulls`, { base: "main", head: "feature", title });
    return pull;
  }
}

export class GiteaPullRequest implements TestForge {
  constructor(
    private readonly gitea: Gitea,
    readonly repo: Repo,
    readonly repository: string,
  ) {}

  get env() {
    return actionsEnv(this.repo, this.gitea.url, "/api/v1", this.repository, this.gitea.token);
  }

  get url(): string {
    return `${this.gitea.url}/${this.repository}`;
  }

  async pushBranches() {
    const { root: cwd, env } = this.repo;
    const remote = this.url.replace("//", `//writer:${PASSWORD}@`);
    await promisify(execFile)("git", ["push", "--quiet", "--force", remote, "main", "feature"], { cwd, env });
  }

  /** The variables of a job that Gitea Actions has queued, with its own event and token. It asks as a runner does. */
  async takeJob(label: string): Promise<Record<string, string>> {
    const call = async (method: string, body: object, headers = {}): Promise<any> => {
      const init = { method: "POST", headers: { "content-type": "application/json", ...headers } };
      const url = `${this.gitea.url}/api/actions/runner.v1.RunnerService/${method}`;
      return (await fetch(url, { ...init, body: JSON.stringify(body) })).json();
    };
    const { token } = await this.api("writer", "POST actions/runners/registration-token");
    const { runner } = await call("Register", { name: label, token, labels: [label] });
    const identity = { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token };
    let job: any;
    await until(async () => Boolean((job = (await call("FetchTask", {}, identity)).task?.context)));

    const env = { ...this.env, GITHUB_SERVER_URL: job.server_url, GITHUB_API_URL: job.api_url };
    writeFileSync(env.GITHUB_EVENT_PATH, JSON.stringify(job.event));
    return { ...env, GITHUB_TOKEN: job.token };
  }

  async push() {
    await this.pushBranches();
    const head = commitOf(this.repo, "feature");
    // Gitea moves the request's own ref a moment after the push.
    await until(async () => (await this.api("writer", "GET git/refs/pull/1/head"))[0].object.sha === head);
  }

  async comment(person: Person, body: string) {
    await this.api(person, "POST issues/1/comments", { body });
  }

  /** The API has no replies, so this sends the form of the page. */
  async reply(person: Person, { id, path, line }: ShownThread, content: string) {
    const cookies = new Map<string, string>();
    const send = async (page: string, form?: Record<string, string>) => {
      const response = await fetch(`${this.gitea.url}/${page}`, {
        method: form ? "POST" : "GET",
        redirect: "manual",
        headers: { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") },
        body: form && new URLSearchParams({ ...form, _csrf: cookies.get("_csrf") ?? "" }),
      });
      response.headers.getSetCookie().forEach((it) => cookies.set(...(it.split(/[=;]/, 2) as [string, string])));
      if (response.status >= 400) throw new Error(`${page}: ${response.status}`);
      await response.text();
    };
    await send("user/login", { user_name: person, password: PASSWORD });
    await send("user/settings");
    const { pull_request_review_id: review } = (await this.onLines()).find((it) => it.id === id);
    await send(`${this.repository}/pulls/1/files/reviews/comments`, {
      ...{ origin: "timeline", side: "proposed", single_review: "true" },
      ...{ path, line: String(line), reply: String(review), content },
    });
  }

  async read() {
    const own = (list: any[]) => list.filter(({ user }) => user.login === "kanzaki");
    return {
      comments: own(await this.api("writer", "GET issues/1/comments")).map(({ body }) => body),
      threads: own(await this.onLines()).map(({ id, path, position, body, resolver }) => {
        return { id, path, line: position, body, isResolved: resolver !== null };
      }),
    };
  }

  api(user: string, route: string, body?: object) {
    return this.gitea.api(user, route.replace(" ", ` repos/${this.repository}/`), body);
  }

  private async onLines(): Promise<any[]> {
    const reviews: any[] = await this.api("writer", "GET pulls/1/reviews");
    const lists = await Promise.all(reviews.map(({ id }) => this.api("writer", `GET pulls/1/reviews/${id}/comments`)));
    return lists.flat().sort((a, b) => a.id - b.id);
  }
}
