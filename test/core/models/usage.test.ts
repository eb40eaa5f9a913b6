import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Asker } from "../../../src/core/models/asker";
import { connect } from "../../../src/core/models/connect";
import type { Credentials } from "../../../src/core/models/credentials";
import { resolveEndpoint, type Choices } from "../../../src/core/models/endpoint";
import { saveDailyLimit, spentAutomatically } from "../../../src/core/models/usage/daily-limit";
import { readUsage, recordUsage, usageFolder, type Feature } from "../../../src/core/models/usage/log";
import { metered } from "../../../src/core/models/usage/meter";
import { formatUsd, priceKeyOf, priceOf } from "../../../src/core/models/usage/prices";
import { conclusionOf } from "../../../src/core/review/result";
import { ownFolder } from "../../../src/core/system/home";
import { ANSWER, ask, CALL, PROMPT } from "../../support/asking";
import { Fault, useModel, type ModelServer } from "../../support/model-server";
import { Repo, tempFolder } from "../../support/repo";
import { locations, outcomes, reviewOf } from "../../support/review";

/** In dollars for a million tokens: 5 in, 0.50 read from the cache, 6.25 written to it, and 25 out. */
const OPUS = { provider: "anthropic", model: "claude-opus-4-7" };
/** The test server counts 100 tokens in and 10 out. */
const ONE_REPLY_USD = 0.00075;

const assertNear = (usd: number | undefined, expected: number) => assert.equal(usd?.toFixed(8), expected.toFixed(8));

describe("a price", () => {
  const keyOf = (choices: Choices, env = {}, login?: Credentials) =>
    priceKeyOf(resolveEndpoint({ model: "gpt-5.4", ...choices }, env, login)!);

  it("counts plain input, cache reads, cache writes and output at their own rates", async () => {
    const counts = { inputTokens: 100_000, cacheReadTokens: 60_000, cacheWriteTokens: 20_000, outputTokens: 1000 };
    assertNear(await priceOf(OPUS, [counts]), 0.1 + 0.03 + 0.125 + 0.025);
  });

  it("has the higher rate of a long request only for that request", async () => {
    const key = keyOf({ apiKey: "key" });
    const half = { inputTokens: 200_000, outputTokens: 0 };
    assertNear(await priceOf(key, [half, half]), 1);
    assertNear(await priceOf(key, [{ ...half, inputTokens: 400_000 }]), 2);
  });

  it("is unknown for a model that the list lacks", async () => {
    const key = keyOf({ apiKey: "key", model: "our-own-model" });
    assert.equal(await priceOf(key, [{ inputTokens: 1, outputTokens: 1 }]), undefined);
  });

  it("is unknown through a local server, a gateway, a deployment or a subscription, whatever the model's name", () => {
    const chatGpt = { provider: "openai", chatGpt: { resource: "https://api.openai.com/v1" } } as Credentials;
    const keys = [
      keyOf({ baseUrl: "http://localhost:11434/v1" }),
      keyOf({ baseUrl: "https://api.openai.com.example.org/v1" }),
      keyOf({ baseUrl: "https://example.openai.azure.com/openai/v1" }),
      keyOf({ apiKey: "key" }, { OPENAI_BASE_URL: "https://gateway.example.org/v1" }),
      keyOf({}, {}, chatGpt),
      keyOf({ model: OPUS.model }, {}, { provider: "anthropic", useClaudeCli: true }),
    ];
    assert.deepEqual(keys.filter(Boolean), []);
  });

  it("is the reseller's own at a reseller", () => {
    assert.equal(keyOf({ baseUrl: "https://openrouter.ai/api/v1" })?.provider, "openrouter");
  });

  it("is found under the name that Gemini lists", async () => {
    const key = keyOf({
      baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
      model: "models/gemini-2.5-flash",
    });
    assertNear(await priceOf(key, [{ inputTokens: 100_000, outputTokens: 0 }]), 0.03);
  });

  it("comes from a list that has no way to reach the network", () => {
    const source = readFileSync(require.resolve("@pydantic/genai-prices"), "utf8");
    assert.doesNotMatch(source, /\b(fetch|require|import)\(|XMLHttpRequest|WebSocket/);
  });

  it("never reads as nothing unless it is", () => {
    assert.deepEqual([0, 0.00001, 0.0099, 0.126, 12].map(formatUsd), ["$0.00", "$0.001", "$0.01", "$0.13", "$12.00"]);
  });
});

describe("usage", () => {
  let server: ModelServer;
  let env: NodeJS.ProcessEnv;
  useModel((it) => (server = it));
  beforeEach(() => {
    const home = tempFolder();
    env = { HOME: home, USERPROFILE: home };
  });

  const modelFor = (feature: Feature, priceKey?: typeof OPUS) =>
    metered({ ...connect(resolveEndpoint({}, server.env)!, env), priceKey }, feature, env);
  const recorded = () =>
    readUsage(2, env).map(({ feature, inputTokens, outputTokens, usd }) => [feature, inputTokens, outputTokens, usd]);

  it("is recorded for each request, and a review adds up its money", async () => {
    const repo = Repo.with("- [ ] No `oops`\n").stage({ "a.js": "oops\n" });
    const { usage } = await reviewOf(repo, undefined, { model: modelFor("review", OPUS) });
    assertNear(usage.usd, 2 * ONE_REPLY_USD);
    const entry = ["review", 100, 10, usage.usd! / 2];
    assert.deepEqual(recorded(), [entry, entry]);
  });

  const counting = (usage: object | null) =>
    new Fault((response, events) =>
      response.end(
        events(ANSWER)
          .join("")
          .replace(/"usage":\{.*?\}/, `"usage":${JSON.stringify(usage)}`),
      ),
    );

  it("is estimated where the server gives no count", async () => {
    const usages = [
      null,
      {},
      { prompt_tokens: "7", completion_tokens: "many" },
      { prompt_tokens: 42, completion_tokens: -1 },
    ];
    for (const usage of usages) {
      server.script = () => counting(usage);
      await ask(modelFor("gate"));
    }
    assert.deepEqual(
      recorded(),
      usages.map(() => ["gate", 42, 5, undefined]),
    );
  });

  it("counts the replies that were billed and not used, in the log and in the review's total", async () => {
    const counts = (input: number) => counting({ prompt_tokens: input, completion_tokens: 10 });
    // A failure is free. A round count is tested with a longer prompt, which here shows a cut.
    const replies = [
      Fault.status(500, undefined, { "retry-after": "0" }),
      Fault.broken("{"),
      counts(1024),
      counts(1024),
    ];
    server.script = () => replies.shift();
    const asker = new Asker(modelFor("gate", OPUS), { requestLimit: 9 });
    await asker.ask(() => PROMPT, String);

    assert.deepEqual(
      recorded().map(([, input]) => input),
      [42, 1024, 1024],
    );
    assertNear(spentAutomatically(env).usd, (2090 * 5 + 20 * 25) / 1e6);
    assertNear(asker.usage.usd, spentAutomatically(env).usd);
  });

  it("has the input of a reply that was cancelled, and nothing of a request that was refused", async () => {
    server.script = () => Fault.status(401);
    await ask(modelFor("gate"));
    server.script = () => Fault.stall;
    const cancel = new AbortController();
    await assert.rejects(modelFor("gate").ask(PROMPT, { signal: cancel.signal, onActivity: () => cancel.abort() }));
    assert.deepEqual(recorded(), [["gate", 42, 0, undefined]]);
  });

  it("drops old days, and reads on past a damaged line or one from a later release", () => {
    const folder = usageFolder(env);
    mkdirSync(folder, { recursive: true });
    ["2020-01-01.jsonl", "notes.txt"].forEach((name) => writeFileSync(join(folder, name), ""));
    recordUsage("fix", { inputTokens: 1, outputTokens: 2 }, env);
    const [today, ...others] = readdirSync(folder).sort();
    assert.deepEqual(others, ["notes.txt"]);

    appendFileSync(join(folder, today), '{"version":1,"feat\n{"version":2,"feature":"fix"}\n');
    recordUsage("learn", { inputTokens: 1, outputTokens: 2 }, env);
    assert.deepEqual(
      recorded().map(([feature]) => feature),
      ["fix", "learn"],
    );
  });

  describe("under the daily limit", () => {
    const kindOf = async (feature: Feature, priceKey?: typeof OPUS) =>
      (await ask(modelFor(feature, priceKey))).kind ?? "answered";

    it("is shared by the gate and review-on-stage, and leaves alone what the user starts", async () => {
      recordUsage("review", { inputTokens: 9_000_000, outputTokens: 0 }, env);
      assert.equal(await kindOf("gate"), "answered");
      recordUsage("review-on-stage", { inputTokens: 1_999_890, outputTokens: 0 }, env);
      assert.deepEqual(
        [await kindOf("gate"), await kindOf("review-on-stage"), await kindOf("review")],
        ["daily-limit", "daily-limit", "answered"],
      );
    });

    it("counts money for a model with a price, and tokens for one with none", async () => {
      recordUsage("gate", { inputTokens: 3_000_000, outputTokens: 0, usd: 5 }, env);
      assert.deepEqual([await kindOf("gate", OPUS), await kindOf("gate")], ["daily-limit", "answered"]);
      await saveDailyLimit({ usd: 6 }, env);
      assert.equal(await kindOf("gate", OPUS), "answered");
      assertNear(spentAutomatically(env).usd, 5 + ONE_REPLY_USD);
    });

    it("counts the requests that are under way", async () => {
      await saveDailyLimit({ tokens: 100 }, env);
      const model = modelFor("gate");
      await Promise.allSettled([1, 2, 3, 4].map(() => model.ask(PROMPT, CALL)));
      assert.equal(server.requests.length, 2);
    });

    it("passes no rule that it stopped, and keeps pattern rules and cached verdicts", async () => {
      const repo = Repo.with(
        "- [ ] @forbid(/TODO/) No TODO\n## A (a.js)\n- [ ] @file No `oops`\n## B (b.js)\n- [ ] @file No `oops`\n",
      );
      const reviewNow = () => reviewOf(repo, undefined, { model: modelFor("gate") });
      repo.stage({ "a.js": "fine\n" });
      await reviewNow();
      await saveDailyLimit({ tokens: 200 }, env);

      repo.stage({ "b.js": "fine\n" });
      const stopped = await reviewNow();
      assert.deepEqual([conclusionOf(stopped), outcomes(stopped)], ["incomplete", ["passed", "passed", "not checked"]]);
      assert.deepEqual([stopped.usage.requests, stopped.usage.isOverLimit, server.requests.length], [0, true, 1]);

      repo.stage({ "b.js": "TODO\n" });
      assert.deepEqual(locations(await reviewNow()), ["b.js:1"]);
    });

    it("stops automatic requests when it cannot be read or counted, and no others", async () => {
      mkdirSync(ownFolder(env), { recursive: true });
      writeFileSync(join(ownFolder(env), "daily-limit.json"), "{");
      assert.match((await ask(modelFor("gate"))).message, /daily-limit\.json is damaged/);

      env.HOME = env.USERPROFILE = tempFolder();
      mkdirSync(ownFolder(env), { recursive: true });
      writeFileSync(usageFolder(env), "A file is in the folder's place.");
      assert.match((await ask(modelFor("gate"))).message, /cannot be written/);
      assert.equal(await kindOf("review"), "answered");
    });
  });
});
