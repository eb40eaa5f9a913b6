import assert from "node:assert/strict";
import fc from "fast-check";
import { resolveEndpoint } from "../../../src/core/models/endpoint";

const OPENAI = "https://api.openai.com/v1";
const ANTHROPIC = "https://api.anthropic.com";
const SERVER = "https://models.example.com/v1";
const OTHER = "https://other.example.com/v1";
const savedKey = { provider: "openai", apiKey: "saved", model: "saved-model" } as const;
const savedServer = { ...savedKey, baseUrl: SERVER };

function destination(...sources: Parameters<typeof resolveEndpoint>) {
  const { url, apiKey, unavailable } = resolveEndpoint(...sources)!;
  return unavailable ?? `${url} ${apiKey}`;
}

describe("the endpoint in effect", () => {
  it("is nothing until a key, a server or a login is there", () => {
    assert.equal(resolveEndpoint({ model: "m" }, { KANZAKI_API_KEY: " ", OPENAI_API_KEY: "another's" }), undefined);
  });

  it("takes a flag over the environment, that over .env, and that over the login", () => {
    const chosen = (flag, own, dotEnv) => {
      const { model, origins } = resolveEndpoint({ model: flag }, { KANZAKI_MODEL: own }, savedKey, {
        KANZAKI_MODEL: dotEnv,
      })!;
      return [model, origins.model.place];
    };
    assert.deepEqual(chosen("a", "b", "c"), ["a", "flag"]);
    assert.deepEqual(chosen("", "b", "c"), ["b", "environment"]);
    assert.deepEqual(chosen("", "", "c"), ["c", ".env"]);
    assert.deepEqual(chosen("", "", ""), ["saved-model", "login"]);
  });

  it("tells a key's provider from its form", () => {
    assert.equal(destination({ apiKey: "sk-ant-1" }, {}, savedKey), `${ANTHROPIC} sk-ant-1`);
    assert.equal(destination({ apiKey: "sk-proj-1" }, {}, { provider: "anthropic" }), `${OPENAI} sk-proj-1`);
  });

  it("gives one provider no key of another's, wherever that key was set", () => {
    const flags = { provider: "anthropic" };
    const refusal = /no key for anthropic/;
    assert.match(destination(flags, {}, savedKey), refusal);
    assert.match(destination(flags, { KANZAKI_API_KEY: "sk-proj-1" }), refusal);
    assert.match(destination(flags, {}, undefined, { KANZAKI_PROVIDER: "openai", KANZAKI_API_KEY: "k" }), refusal);
  });

  it("falls back to the chosen provider's own key and model", () => {
    const env = { KANZAKI_API_KEY: "sk-ant-1", KANZAKI_MODEL: "claude" };
    const { apiKey, model } = resolveEndpoint({ provider: "openai" }, env, savedKey)!;
    assert.deepEqual([apiKey, model], ["saved", "saved-model"]);
  });

  it("lets a saved key follow the environment's base URL, and not a flag's", () => {
    assert.equal(destination({}, { KANZAKI_BASE_URL: SERVER }, savedKey), `${SERVER} saved`);
    assert.equal(destination({}, { OPENAI_BASE_URL: SERVER }, savedKey), `${SERVER} saved`);
    assert.equal(destination({ baseUrl: SERVER }, {}, savedKey), `${SERVER} undefined`);
  });

  it("sends a server's saved key to that server alone", () => {
    const maybe = (...values: string[]) => fc.constantFrom(undefined, ...values);
    const choices = fc.record({
      provider: maybe("openai", "anthropic"),
      apiKey: maybe("given", "sk-ant-1", "sk-proj-1"),
      baseUrl: maybe(SERVER, OTHER),
    });
    const property = fc.property(choices, choices, maybe(OTHER), (flags, own, gateway) => {
      const env = { KANZAKI_PROVIDER: own.provider, KANZAKI_API_KEY: own.apiKey, KANZAKI_BASE_URL: own.baseUrl };
      const { url, apiKey } = resolveEndpoint(flags, { ...env, OPENAI_BASE_URL: gateway }, savedServer)!;
      return apiKey !== "saved" || url === SERVER;
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
    assert.equal(destination({ baseUrl: `${SERVER}/` }, {}, savedServer), `${SERVER} saved`);
  });

  it("does not guess between a saved server and a provider's key", () => {
    const env = { KANZAKI_API_KEY: "sk-proj-1" };
    assert.match(destination({}, env, savedServer), /say which is meant/);
    assert.equal(destination({ provider: "openai" }, env, savedServer), `${OPENAI} sk-proj-1`);
    assert.equal(destination({}, { KANZAKI_API_KEY: "sk-or-1" }, savedServer), `${SERVER} sk-or-1`);
  });

  it("uses a given key in place of the Claude CLI, without the CLI's name for the model", () => {
    const saved = { provider: "anthropic", useClaudeCli: true, model: "opus" } as const;
    const { api, model } = resolveEndpoint({}, { KANZAKI_API_KEY: "key" }, saved)!;
    assert.deepEqual([api, model], ["messages", "claude-sonnet-5-6"]);
  });

  it("assumes Ollama's smallest window until it is told the real one", () => {
    const baseUrl = "http://localhost:11434/v1";
    assert.equal(resolveEndpoint({ baseUrl }, {})!.contextTokens, 4096);
    assert.equal(resolveEndpoint({}, {}, { ...savedKey, baseUrl, contextTokens: 32768 })!.contextTokens, 32768);
  });

  it("accepts the address of a whole request as a base URL", () => {
    assert.equal(resolveEndpoint({ baseUrl: ` ${SERVER}/chat/completions/ ` }, {})!.url, SERVER);
  });

  it("refuses a bad value, and quotes no secret", () => {
    for (const [flags, message] of [
      [{ provider: "gemini" }, /"gemini" is not a provider/],
      [{ baseUrl: "localhost:11434" }, /base URL is not valid/],
      [{ baseUrl: "https://me:hunter2@example.com" }, /^(?!.*hunter2).*no password/],
      [{ apiKey: "hunter2\nsecond line" }, /^(?!.*hunter2).*line break/],
      [{ contextTokens: "32k" }, /KANZAKI_CONTEXT_TOKENS .* "32k"/],
    ] as const) {
      assert.throws(() => resolveEndpoint(flags, {}), { code: "bad-input", message });
    }
  });
});
