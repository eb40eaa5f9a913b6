import assert from "node:assert/strict";
import manifest from "../../../package.json";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint, type Choices } from "../../../src/core/models/endpoint";
import { EFFORTS } from "../../../src/core/models/model";
import { PROVIDER_NAMES } from "../../../src/core/models/providers";
import { ModelServer, useModel } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { reviewOf } from "../../support/review";

const APIS = {
  Responses: { env: (url) => ({ OPENAI_BASE_URL: url }), effortOf: (body) => body.reasoning.effort },
  "Chat Completions": {
    env: (url) => ({ KANZAKI_BASE_URL: url, KANZAKI_MODEL: "openai/gpt-6.2-sol" }),
    effortOf: (body) => body.reasoning_effort,
  },
  Messages: {
    env: (url) => ({ ANTHROPIC_BASE_URL: url, KANZAKI_PROVIDER: "anthropic" }),
    effortOf: (body) => body.output_config.effort,
  },
};

describe("what a review spends", () => {
  let server: ModelServer, repo: Repo;
  useModel((started) => (server = started));
  beforeEach(() => (repo = Repo.with("- [ ] No `debugger`\n")).stage({ "a.js": "start();\n" }));

  async function requestsOf(env: NodeJS.ProcessEnv, flags: Choices = {}, bugs = false) {
    server.requests = [];
    await reviewOf(repo, undefined, { model: connect(resolveEndpoint({ apiKey: "key", ...flags }, env)!), bugs });
    return server.requests;
  }

  for (const [name, { env, effortOf }] of Object.entries(APIS)) {
    it(`on ${name}: a rule thinks less than the hunt, and the rules are cached but not the change`, async () => {
      await requestsOf(env(server.url), {}, true);
      const [[{ body }], [hunt]] = [server.asked("verdicts"), server.asked("suspicions")];
      assert.deepEqual([effortOf(body), effortOf(hunt.body)], ["low", "high"]);

      const [shared, own] = (body.input ?? body.messages).at(-1).content;
      const markOf = (part) => part.cache_control?.type ?? part.prompt_cache_breakpoint?.mode;
      assert.match(shared.text, /No `debugger`$/);
      assert.match(own.text, /start\(\)/);
      assert.deepEqual(
        [markOf(shared), markOf(own), body.prompt_cache_options?.mode ?? markOf(body.system[0])],
        name === "Messages" ? ["ephemeral", undefined, "ephemeral"] : ["explicit", undefined, "explicit"],
      );
    });
  }

  it("takes the user's effort, and uses no verdict that was reached with another", async () => {
    const efforts = async (effort?: string, env = {}) => {
      const requests = await requestsOf({ ...server.env, ...env }, { effort });
      return requests.filter(({ task }) => task === "verdicts").map(({ body }) => body.reasoning_effort);
    };
    assert.deepEqual(await efforts(), ["low"]);
    assert.deepEqual(await efforts("High"), ["high"]);
    assert.deepEqual(await efforts(undefined, { KANZAKI_EFFORT: "high" }), []);
    assert.deepEqual(await efforts("auto", { KANZAKI_EFFORT: "medium" }), []);
    await assert.rejects(efforts("lots"), /Use auto, low, medium or high/);
  });
});

describe("the editor's settings", () => {
  it("offer every provider and every effort", () => {
    const { properties } = manifest.contributes.configuration;
    assert.deepEqual(properties["kanzaki.provider"].enum, ["auto", "vscode", ...PROVIDER_NAMES]);
    assert.deepEqual(properties["kanzaki.effort"].enum, ["", "auto", ...EFFORTS]);
  });
});
