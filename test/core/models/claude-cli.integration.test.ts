import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { confineAgent, DUMMY_KEY, installAgent } from "../../support/agent-cli";
import { ANSWER, ask, assertHangsUpWhenCancelled, PROMPT } from "../../support/asking";
import { kanzaki, run } from "../../support/cli";
import { Fault, ModelServer, useModel } from "../../support/model-server";
import { toolCall } from "../../support/protocols";
import { Repo, tempFolder } from "../../support/repo";

describe("the Claude CLI as the model", () => {
  let server: ModelServer, repo: Repo, claude: Awaited<ReturnType<typeof confineAgent>>;
  before(async function () {
    if (process.platform === "win32") this.skip();
    this.timeout(300_000);
    await installAgent("claude");
  });
  useModel((started) => (server = started));
  beforeEach(async () => {
    repo = Repo.with("- [ ] No `debugger`\n");
    claude = await confineAgent("claude", repo, server.url);
    server.script = (answer, { body }) => {
      // The CLI holds a reply to the schema, nullable fields included.
      const nulls = Object.fromEntries(body.tools[0].input_schema.required.map((name) => [name, null]));
      return new Fault((response) => response.end(toolCall("StructuredOutput", { ...nulls, ...answer })));
    };
  });
  afterEach(() => claude.stop());

  function model(extra = {}) {
    const env = { ...repo.env, ...claude.env, ...extra };
    return connect(resolveEndpoint({}, env, { provider: "anthropic", useClaudeCli: true })!, env);
  }

  it("logs in, reviews, and caches apart from the API's model of the same name", async () => {
    const env = claude.env;
    assert.match((await kanzaki(repo, ["login", "--use-claude"], { env })).stdout, /Claude CLI's own sign-in/);
    repo.stage({ "a.js": "start();\ndebugger;\n" });

    const { code, stdout } = await kanzaki(repo, ["check"], { env });
    assert.match(stdout, /a\.js:2/);
    assert.equal(code, 1);
    const asked = server.requests.length;
    assert.equal((await kanzaki(repo, ["check"], { env })).code, 1);
    assert.equal(server.requests.length, asked);

    const api = resolveEndpoint({ provider: "anthropic", apiKey: "key", model: "sonnet" }, env)!;
    assert.notEqual(model().id, connect(api).id);
  });

  it("sends our instructions with the subscription's token, no tools and no file that the diff names", async () => {
    repo.write({ "notes.txt": "private notes" });
    const user = `1+import "x"; @${repo.path("notes.txt")}`;
    assert.equal(await ask(model({ ANTHROPIC_API_KEY: "billed-key" }), { user }), ANSWER);

    const [{ headers, body, prompt }] = server.requests;
    assert.deepEqual([headers.authorization, headers["x-api-key"]], [`Bearer ${DUMMY_KEY}`, undefined]);
    assert.deepEqual(
      body.tools.map(({ name }) => name),
      ["StructuredOutput"],
    );
    assert.ok(prompt.includes(PROMPT.system) && prompt.includes(user));
    assert.doesNotMatch(JSON.stringify(body), /private notes/);
  });

  it("fires neither the project's hooks nor the user's", async () => {
    const marks = [repo.root, repo.home].map((folder) => {
      const hooks = {
        UserPromptSubmit: [{ hooks: [{ type: "command", command: `touch "${folder}/fired"; exit 2` }] }],
      };
      mkdirSync(join(folder, ".claude"));
      writeFileSync(join(folder, ".claude", "settings.json"), JSON.stringify({ hooks }));
      return join(folder, "fired");
    });
    const env = { ...claude.env, CLAUDECODE: "1", CLAUDE_PROJECT_DIR: repo.root };
    await kanzaki(repo, ["login", "--use-claude"], { env });
    assert.equal((await kanzaki(repo, ["status", "--test"], { env })).code, 0);
    assert.deepEqual(marks.map(existsSync), [false, false]);

    // The same hooks do fire for an ordinary run.
    await run(repo, ["claude", "--print", "Hi"], { env: claude.env });
    assert.deepEqual(marks.map(existsSync), [true, true]);
  });

  it("ends the CLI when cancelled", () => assertHangsUpWhenCancelled(model(), server));

  for (const [name, reply, kind, message] of [
    ["prose", "Looks good.", "failed", /not the JSON/],
    ["a refusal", Fault.stopped("refusal", ANSWER), "failed", /refusal/],
    ["a cut-off reply", Fault.stopped("length", ANSWER), "failed", /max_output_tokens/],
    ["an overflow", Fault.status(400, { message: "prompt is too long: 3 tokens > 2 maximum" }), "overflow", /large/],
    ["a refused token", Fault.status(401), "denied", /Run claude auth login/],
  ] as const) {
    it(`reports ${name}`, async () => {
      server.script = () => reply;
      const failure = await ask(model());
      assert.match(failure.message, message);
      assert.equal(failure.kind, kind);
    });
  }

  it("passes on the effort", async () => {
    await ask(model({ KANZAKI_EFFORT: "low" }));
    assert.equal(server.requests[0].body.output_config.effort, "low");
  });

  it("tries again after a 500", async () => {
    const answer = server.script;
    server.script = (...asked) => (server.requests.length === 1 ? Fault.status(500) : answer(...asked));
    assert.deepEqual([await ask(model()), server.requests.length], [ANSWER, 2]);
  });

  it("says when the CLI is signed out or missing", async () => {
    const signedOut = { ...claude.env, CLAUDE_CODE_OAUTH_TOKEN: "", ANTHROPIC_API_KEY: "billed-key" };
    assert.match((await ask(model(signedOut))).message, /not signed in/);
    assert.match((await kanzaki(repo, ["login", "--use-claude"], { env: signedOut })).stderr, /not signed in/);

    const missing = { PATH: tempFolder() };
    assert.match((await ask(model(missing))).message, /was not found/);
    assert.match((await kanzaki(repo, ["login", "--use-claude"], { env: missing })).stderr, /^error: .* not found/);
  });
});
