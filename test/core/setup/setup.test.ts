import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { credentialsPath } from "../../../src/core/models/credentials";
import { loadSetup } from "../../../src/core/setup/setup";
import { Repo } from "../../support/repo";

describe("loading the setup", () => {
  let repo: Repo;
  beforeEach(() => (repo = Repo.empty()));
  const load = ({ env = {}, ...options }: any = {}) =>
    loadSetup(repo.root, { env: { ...repo.env, ...env }, ...options });
  function save(content: string | Buffer) {
    mkdirSync(dirname(credentialsPath(repo.env)), { recursive: true });
    writeFileSync(credentialsPath(repo.env), content);
  }

  describe(".env", () => {
    const DOT_ENV = "KANZAKI_API_KEY=key\nKANZAKI_PROVIDER=anthropic\nKANZAKI_MODEL=chosen\nKANZAKI_RULES_PATH=r.md\n";

    it("gives four variables when it is untracked, however it was saved", async () => {
      const windows = `\uFEFF${DOT_ENV.replaceAll("\n", "\r\n")}`;
      for (const content of [DOT_ENV, windows, Buffer.from(windows, "utf16le")]) {
        repo.write({ ".env": content });
        const { endpoint, customRules } = await load({ env: { KANZAKI_API_KEY: "", KANZAKI_RULES_PATH: "" } });
        assert.deepEqual([endpoint?.apiKey, endpoint?.provider, endpoint?.model], ["key", "anthropic", "chosen"]);
        assert.deepEqual(customRules, { path: "r.md", trusted: false });
      }
    });

    it("never chooses where requests go", async () => {
      const addresses = ["KANZAKI_BASE_URL", "ANTHROPIC_BASE_URL", "KANZAKI_CHATGPT_ISSUER", "HTTPS_PROXY"];
      repo.write({ ".env": DOT_ENV + addresses.map((name) => `${name}=https://example.com\n`).join("") });
      const before = { ...process.env };
      const { endpoint, notices } = await load();
      assert.equal(endpoint?.url, "https://api.anthropic.com");
      assert.match(notices.join(), /KANZAKI_BASE_URL in .env was ignored.*KANZAKI_CHATGPT_ISSUER in .env was ignored/);
      assert.deepEqual({ ...process.env }, before);
    });

    it("gives nothing when it is tracked", async () => {
      repo.commit({ ".env": DOT_ENV });
      const { model, customRules, notices } = await load();
      assert.deepEqual([model, customRules], [undefined, undefined]);
      assert.match(notices.join(), /tracked by git/);
    });

    it("may be a folder", async () => {
      repo.write({ ".env/pyvenv.cfg": "" });
      assert.deepEqual((await load()).notices, []);
    });
  });

  describe("credentials.json", () => {
    it("opens as Kanzaki 0.3 wrote it, with a key or the Claude CLI", async () => {
      save('{ "provider": "openai", "apiKey": "key" }');
      const { endpoint } = await load();
      assert.deepEqual([endpoint?.api, endpoint?.apiKey], ["responses", "key"]);

      save('{ "provider": "anthropic", "apiKey": "", "useClaudeCli": true }');
      assert.equal((await load()).model?.name, "sonnet (Claude CLI)");
    });

    it("opens with a BOM, CRLF and fields that it does not know", async () => {
      save('\uFEFF{\r\n"version": 1, "provider": "openai", "apiKey": "key", "note": 1\r\n}\r\n');
      assert.equal((await load()).endpoint?.apiKey, "key");
    });

    for (const [name, content, cause] of [
      ["cut short", '{"provider":"openai","apiKey":"hunter2', /not a valid JSON/],
      ["empty", "", /not a valid JSON/],
      ["wrong in one value", '{"provider":"openai","apiKey":"hunter2","baseUrl":"nowhere"}', /base URL is not valid/],
      ["edited wrongly", '{"provider":"OpenAI","apiKey":"hunter2"}', /missing or wrong: provider/],
      ["from a later release", '{"version":2,"provider":"openai","apiKey":"hunter2"}', /newer Kanzaki/],
    ] as const) {
      it(`is named when ${name}, and blocks no other model`, async () => {
        save(content);
        const { unavailable } = (await load()).model!;
        assert.match(unavailable!, cause);
        assert.match(unavailable!, /^(?!.*hunter2).*credentials\.json .* Run kanzaki login/);

        const { model, notices } = await load({ choices: { apiKey: "key" } });
        assert.deepEqual([model!.unavailable, notices], [undefined, [unavailable]]);
      });
    }

    it("gives way to a login that the host keeps, which gives way to the environment", async () => {
      save("damaged");
      const credentials = { provider: "anthropic", apiKey: "kept" };
      const { endpoint, notices } = await load({ credentials });
      assert.deepEqual([endpoint?.provider, endpoint?.apiKey, notices], ["anthropic", "kept", []]);
      assert.equal((await load({ credentials, env: { KANZAKI_API_KEY: "own" } })).endpoint?.apiKey, "own");
    });
  });
});
