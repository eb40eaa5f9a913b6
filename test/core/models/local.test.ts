import assert from "node:assert/strict";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { askServer } from "../../../src/core/models/local/server";
import { review } from "../../../src/core/review";
import { conclusionOf } from "../../../src/core/review/result";
import { loadSetup } from "../../../src/core/setup/setup";
import { listOf, ollamaPages } from "../../support/local-pages";
import { Fault, useModel, type ModelServer } from "../../support/model-server";
import { filler, Repo, tempFolder } from "../../support/repo";

describe("a local server", () => {
  let server: ModelServer;
  useModel((it) => (server = it));

  async function ask(choices = {}) {
    const home = tempFolder();
    const endpoint = resolveEndpoint({ baseUrl: server.url, ...choices }, {})!;
    return (await askServer(endpoint, { HOME: home, USERPROFILE: home })).endpoint;
  }

  async function reviewIn(repo: Repo, choices = {}) {
    [server.requests, server.queries] = [[], []];
    const setup = await loadSetup(repo.root, { env: repo.env, choices: { baseUrl: server.url, ...choices } });
    return review({ ...setup, source: { kind: "staged" } });
  }

  const instance = { id: "qwen", config: { context_length: 20_000 } };
  const SERVERS: Record<string, ModelServer["pages"]> = {
    Ollama: ollamaPages(["qwen", "nomic-embed-text"], 20_000),
    "llama.cpp": { "/v1/models": () => ({ data: [{ id: "qwen", meta: { n_ctx: 20_000, n_ctx_train: 90_000 } }] }) },
    "an older llama.cpp": {
      "/v1/models": () => ({ data: [{ id: "qwen", meta: { n_ctx_train: 90_000 } }] }),
      "/props": () => ({ default_generation_settings: { n_ctx: 20_000 } }),
    },
    "LM Studio": {
      "/v1/models": listOf("gemma", "qwen"),
      "/api/v1/models": () => ({ models: [{ loaded_instances: [] }, { loaded_instances: [instance] }] }),
    },
    "LM Studio 0.3": {
      "/v1/models": listOf("gemma", "qwen"),
      "/api/v1/models": () => ({ error: "Unexpected endpoint or method." }),
      "/api/v0/models": () => ({ data: [{ id: "gemma" }, { id: "qwen", loaded_context_length: 20_000 }] }),
    },
    vLLM: { "/v1/models": () => ({ data: [{ id: "qwen", max_model_len: 20_000 }] }) },
  };
  for (const [name, pages] of Object.entries(SERVERS)) {
    it(`gives its model and window: ${name}`, async () => {
      server.pages = pages;
      const { model, contextTokens, timeoutSeconds, origins } = await ask();
      assert.deepEqual([model, contextTokens, timeoutSeconds], ["qwen", 20_000, 200]);
      assert.deepEqual([origins.model.place, origins.contextTokens.place], ["server", "server"]);
    });
  }

  it("keeps the defaults when it says nothing of use", async () => {
    server.pages = { "/v1/models": () => ({ data: [{ id: "a", max_model_len: -1 }] }), "/props": () => "<html>" };
    assert.equal((await ask()).contextTokens, 8192);
    server.pages = {};
    assert.equal((await ask()).unavailable, undefined);
  });

  it("never overrides the user, and is not asked when the user has said all", async () => {
    server.pages = ollamaPages(["qwen:latest"], 20_000);
    const named = await ask({ model: "qwen", timeout: "9" });
    assert.deepEqual([named.model, named.contextTokens, named.timeoutSeconds], ["qwen", 20_000, 9]);
    assert.equal((await ask({ contextTokens: "5000" })).contextTokens, 5000);

    await reviewIn(Repo.with("- [ ] No `oops`\n").stage({ "a.js": "fine\n" }), { model: "m", contextTokens: "5000" });
    assert.deepEqual(server.queries, []);
  });

  it("has a review planned for its window, and is asked again only when there is something to judge", async () => {
    const repo = Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": filler(1200) });
    server.pages = ollamaPages(["qwen"], 64_000);
    assert.match((await reviewIn(repo)).model!, /^qwen at /);
    assert.deepEqual(
      server.requests.map(({ body }) => [body.model, body.temperature]),
      [["qwen", 0]],
    );

    assert.equal(conclusionOf(await reviewIn(repo)), "passed");
    assert.deepEqual([server.requests, server.queries], [[], []]);

    server.pages = ollamaPages(["gemma", "qwen"], 6000);
    assert.equal(conclusionOf(await reviewIn(repo.stage({ "a.js": filler(1201) }))), "passed");
    assert.ok(server.requests.length > 3);
    for (const { body, prompt } of server.requests) {
      assert.ok(body.model === "qwen" && prompt.length / 4 + body.max_tokens <= 6000);
    }
  });

  it("is asked again when a rule did not fit the window that it had", async () => {
    const repo = Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": filler(50) });
    server.pages = ollamaPages(["qwen"], 512);
    assert.equal(conclusionOf(await reviewIn(repo)), "incomplete");
    server.pages = ollamaPages(["qwen"], 8000);
    assert.equal(conclusionOf(await reviewIn(repo)), "passed");
  });

  it("is sent no code until one of its several models is named", async () => {
    server.pages = ollamaPages(["gemma", "qwen"], 8000);
    const { rules } = await reviewIn(Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": "fine\n" }));
    assert.match(JSON.stringify(rules[0].unchecked), /several models: gemma, qwen/);
    assert.deepEqual(server.requests, []);
  });

  it("has its models named when it refuses another", async () => {
    server.pages = ollamaPages(["gemma", "qwen"], 8000);
    server.script = () => Fault.status(404, { message: "model 'qwne' not found" });
    const { rules } = await reviewIn(Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": "fine\n" }), {
      model: "qwne",
    });
    assert.match(JSON.stringify(rules[0].unchecked), /does not serve qwne.* The server has: gemma, qwen/);
  });

  for (const token of ["\n ", "7", " very"]) {
    it(`blames the model when it breaks off a reply that repeats ${JSON.stringify(token)}`, async () => {
      const chunk = { choices: [{ delta: { content: `{"verdicts": ${token.repeat(31)}` } }] };
      server.script = () => new Fault((response) => response.end(`data: ${JSON.stringify(chunk)}\n\n`));
      const { rules } = await reviewIn(Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": "fine\n" }));
      assert.match(JSON.stringify(rules[0].unchecked), /stopped before it had answered \(repetition\)/);
    });
  }

  it("may be a gateway that refuses the temperature and the limit of a reply", async () => {
    server.script = (answer, { body }) => {
      const refused = ["temperature", "max_tokens"].find((name) => name in body);
      return refused ? Fault.status(400, { message: `Unsupported parameter: '${refused}'` }) : answer;
    };
    const repo = Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": "fine\n" });
    assert.equal(conclusionOf(await reviewIn(repo, { contextTokens: "200000" })), "passed");
  });

  it("is one on this machine or its own network", () => {
    const isLocal = (host: string) => resolveEndpoint({ baseUrl: `http://${host}/v1` }, {})!.isLocal;
    const near = ["localhost:1234", "[::1]", "192.168.1.9", "172.20.0.2", "gpu:8000", "mac.local", "a.example:11434"];
    assert.deepEqual([...near, "api.example", "172.32.0.1", "10.example"].filter(isLocal), near);
  });
});
