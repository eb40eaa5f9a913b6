import assert from "node:assert/strict";
import type { Credentials } from "../../../src/core/models/credentials";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { overridesOf } from "../../../src/core/setup/overrides";

const overrides = (login: Credentials, env: NodeJS.ProcessEnv) => overridesOf(login, resolveEndpoint({}, env, login)!);

describe("what overrides a login", () => {
  it("is each variable that changes where code goes or who pays", () => {
    const claude = { provider: "anthropic", useClaudeCli: true } as const;
    for (const [name, value] of Object.entries({
      KANZAKI_API_KEY: "sk-ant-other",
      KANZAKI_BASE_URL: "http://127.0.0.1:1/v1",
      KANZAKI_PROVIDER: "openai",
      KANZAKI_MODEL: "other",
    })) {
      assert.deepEqual(overrides(claude, { [name]: value }), [`${name} in the environment`]);
    }
  });

  it("is no variable that agrees with it, or only tunes it", () => {
    const env = { KANZAKI_PROVIDER: "openai", KANZAKI_API_KEY: "same", KANZAKI_TIMEOUT: "9" };
    assert.deepEqual(overrides({ provider: "openai", apiKey: "same" }, env), []);
    const gateway = { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" };
    assert.deepEqual(overrides({ provider: "anthropic", useClaudeCli: true }, gateway), []);
  });
});
