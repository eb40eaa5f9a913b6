import assert from "node:assert/strict";
import { kanzaki } from "../../support/cli";
import { Fault, ModelServer, useModel } from "../../support/model-server";
import { Repo } from "../../support/repo";

describe("kanzaki status", () => {
  let server: ModelServer, repo: Repo;
  useModel((started) => (server = started));
  beforeEach(() => (repo = Repo.empty()));

  it("says where each part came from, shows only the end of the key, and asks nothing", async () => {
    repo.write({ ".env": "KANZAKI_API_KEY=sk-ant-0123456789abcdefghij\n" });
    const { stdout } = await kanzaki(repo, ["status", "-m", "chosen"], { env: { ANTHROPIC_BASE_URL: server.url } });
    const rows = stdout.split("\n").map((line) => line.split(/ {2,}/));
    assert.deepEqual(rows.slice(0, 5), [
      ["Provider", "anthropic", "KANZAKI_API_KEY in .env"],
      ["Model", "chosen", "a flag or setting"],
      ["Endpoint", server.url, "ANTHROPIC_BASE_URL in the environment"],
      ["Access", "a key ending in ghij", "KANZAKI_API_KEY in .env"],
      ["Window", "200000 tokens", "the default"],
    ]);
    assert.deepEqual(server.requests, []);
  });

  it("shows no part of a short key", async () => {
    assert.match((await kanzaki(repo, ["status", "--api-key", "zq9"])).stdout, /Access +a key {2}/);
  });

  it("points to login when nothing is set up, and fails the test", async () => {
    const { code, stdout } = await kanzaki(repo, ["status", "--test"]);
    assert.deepEqual([code, stdout], [1, "No model is set up. Run kanzaki login to see the choices.\n"]);
  });

  for (const [name, script, code, message] of [
    ["finds the fault", (answer) => answer, 0, /can review/],
    ["misses it", () => ({ verdicts: [{ rule: "R1", findings: [] }] }), 1, /misjudged/],
    ["answers in prose", () => "There is a debugger.", 1, /did not reply with the JSON/],
    ["is cut off", (answer) => Fault.stopped("length", JSON.stringify(answer)), 1, /stopped before/],
    ["fails with an escape in its message", () => Fault.status(500, { message: "\x1b[2J" }), 1, /\\u\{1b\}\[2J/],
  ] as const) {
    it(`--test makes one request to a model that ${name}`, async () => {
      server.script = script;
      const result = await kanzaki(repo, ["status", "--test"], { env: server.env });
      assert.match(result.stdout, message);
      assert.deepEqual([result.code, server.requests.length], [code, 1]);
    });
  }
});
