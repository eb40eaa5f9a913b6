import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { credentialsPath } from "../../../src/core/models/credentials";
import { AuthServer } from "../../support/auth-server";
import { kanzaki, KANZAKI } from "../../support/cli";
import { ollamaPages } from "../../support/local-pages";
import { ModelServer, useModel } from "../../support/model-server";
import { Repo } from "../../support/repo";

const KEY = "sk-ant-0123456789abcdefghij";

describe("kanzaki login and logout", () => {
  let server: ModelServer, repo: Repo, path: string;
  useModel((started) => (server = started));
  beforeEach(() => {
    repo = Repo.with("- [ ] No `debugger`\n- [ ] No alerts @forbid(/alert/)\n").stage({ "a.js": "debugger;\n" });
    path = credentialsPath(repo.env);
  });
  const saved = () => JSON.parse(readFileSync(path, "utf8"));
  function save(content: string) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o644 });
  }

  it("explains the choices when given none", async () => {
    const { code, stderr } = await kanzaki(repo, ["login"]);
    assert.equal(code, 1);
    assert.match(stderr, /--provider openai[^]*--provider anthropic[^]*--use-chatgpt[^]*--use-claude[^]*--base-url/);
  });

  it("saves a piped key for the user alone, over a damaged file, and sends it to its provider only", async () => {
    save("damaged");
    const { code, stdout, stderr } = await kanzaki(repo, ["login", "-p", "anthropic"], { input: `\uFEFF${KEY}\r\n` });
    assert.deepEqual([code, saved()], [0, { version: 1, provider: "anthropic", apiKey: KEY }]);
    assert.ok(!(stdout + stderr).includes(KEY));
    assert.ok(process.platform === "win32" || (statSync(path).mode & 0o777) === 0o600);

    const env = { ANTHROPIC_BASE_URL: server.url, OPENAI_BASE_URL: server.url };
    const other = await kanzaki(repo, ["check", "-p", "openai"], { env });
    assert.deepEqual([other.code, server.requests], [2, []]);
    assert.match(other.stdout, /kanzaki login --provider openai/);

    assert.equal((await kanzaki(repo, ["check"], { env })).code, 1);
    assert.equal(server.requests[0].headers["x-api-key"], KEY);
  });

  it("masks a key that is typed", async function () {
    // util-linux's script gives the command a terminal.
    if (process.platform !== "linux") this.skip();
    const command = `stty cols 100 rows 30; "${process.execPath}" "${KANZAKI}" login -p anthropic`;
    const terminal = spawn("script", ["--quiet", "--command", command, "/dev/null"], { cwd: repo.root, env: repo.env });
    let screen = "";
    terminal.stdout.on("data", (text) => (screen += text));
    while (!screen.includes("Key for anthropic")) await once(terminal.stdout, "data");
    terminal.stdin.write(`${KEY}\r`);
    await once(terminal, "close");

    assert.equal(saved().apiKey, KEY);
    assert.match(screen, /\*{20}/);
    assert.doesNotMatch(screen, /0123456789/);
  });

  it("saves a server with its model and window", async () => {
    await kanzaki(repo, ["login", "--base-url", server.url, "--model", "local", "--context-tokens", "32768"]);
    const { code, stdout } = await kanzaki(repo, ["status", "--test"]);
    assert.equal(code, 0);
    assert.match(stdout, /Window +32768 tokens +the saved login/);
    const [{ url, body, headers }] = server.requests;
    assert.deepEqual([url, body.model, headers.authorization], ["/v1/chat/completions", "local", undefined]);
  });

  it("takes a server's only model and shows its window, or lists its models", async () => {
    server.pages = ollamaPages(["gemma", "qwen"], 16_384);
    assert.match((await kanzaki(repo, ["login", "--base-url", server.url])).stderr, /gemma, qwen. Name one/);

    server.pages = ollamaPages(["qwen"], 16_384);
    const { stdout } = await kanzaki(repo, ["login", "--base-url", server.url]);
    assert.match(stdout, /Window +16384 tokens +the server[^]*The server has: qwen/);
    assert.deepEqual([saved().model, saved().contextTokens], ["qwen", undefined]);
  });

  it("signs in with ChatGPT through the browser, at an address that .env cannot change", async function () {
    if (process.platform === "win32") this.skip();
    const auth = await AuthServer.start();
    const browser = repo.path("browser");
    writeFileSync(browser, "#!/usr/bin/env node\nfetch(process.argv[2]);\n", { mode: 0o755 });
    repo.write({ ".env": `KANZAKI_CHATGPT_ISSUER=${auth.url}/project\nKANZAKI_CHATGPT_API=${server.url}/project\n` });

    const env = { BROWSER: browser, KANZAKI_CHATGPT_ISSUER: auth.url, KANZAKI_CHATGPT_API: server.url };
    server.pages["/v1/models"] = () => ({ models: ["large", "small"].map((slug) => ({ slug, visibility: "list" })) });
    const { stdout, stderr } = await kanzaki(repo, ["login", "--use-chatgpt"], { env }).finally(() => auth.stop());
    assert.ok(stderr.includes(`${env.KANZAKI_CHATGPT_ISSUER}/api/accounts/authorize?`));
    assert.match(stdout, /Model +large [^]*Endpoint +\S+\/v1 [^]*as user@example.com[^]*Your plan has: large, small/);
    assert.match(stdout + stderr, /KANZAKI_CHATGPT_API in .env was ignored/);
    assert.ok(!(stdout + stderr).includes(auth.accessToken));
  });

  it("keeps the earlier login when it refuses a new one", async () => {
    save('{"provider":"openai","apiKey":"earlier"}');
    for (const [args, input, message] of [
      [["-p", "openai"], "\n", /No key was given/],
      [["-p", "openai"], KEY, /one from anthropic/],
      [["--base-url", server.url], "", /--model/],
      [["--use-claude", "--use-chatgpt"], "", /cannot be used with/],
    ] as const) {
      const { code, stderr } = await kanzaki(repo, ["login", ...args], { input });
      assert.match(stderr, message);
      assert.deepEqual([code, saved().apiKey], [1, "earlier"]);
    }
  });

  it("asks for a new sign-in in place of another program's token, and still runs pattern rules", async () => {
    save('{"provider":"openai","apiKey":"","oauthToken":"token","expiresAt":"2099-01-01T00:00:00.000Z"}');
    const env = { OPENAI_BASE_URL: server.url };
    const { code, stdout } = await kanzaki(repo, ["check"], { env });
    assert.equal(code, 2);
    assert.match(stdout, /kanzaki login --use-chatgpt/);

    repo.stage({ "b.js": "alert(1);\n" });
    assert.match((await kanzaki(repo, ["check"], { env })).stdout, /b\.js:1/);
    assert.deepEqual(server.requests, []);
  });

  it("logs out whatever the file holds, and again without complaint", async () => {
    save("damaged");
    assert.match((await kanzaki(repo, ["logout"])).stdout, /removed/);
    assert.ok(!existsSync(path));
    assert.deepEqual(await kanzaki(repo, ["logout"]), { code: 0, stdout: "No login was saved.\n", stderr: "" });
  });
});
