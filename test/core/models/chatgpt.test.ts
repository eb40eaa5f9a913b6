import assert from "node:assert/strict";
import { readCredentials, saveCredentials } from "../../../src/core/models/credentials";
import { PROVIDERS } from "../../../src/core/models/providers";
import { loginWithChatGpt, logout } from "../../../src/core/setup/login";
import { loadSetup } from "../../../src/core/setup/setup";
import { ANSWER, ask } from "../../support/asking";
import { AuthServer } from "../../support/auth-server";
import { KANZAKI, kanzaki, run } from "../../support/cli";
import { Fault, ModelServer, useModel } from "../../support/model-server";
import { Repo } from "../../support/repo";

describe("signing in with ChatGPT", () => {
  let server: ModelServer, auth: AuthServer, repo: Repo;
  useModel((started) => (server = started));
  beforeEach(async () => ([auth, repo] = [await AuthServer.start(), new Repo()]));
  afterEach(() => auth.stop());

  async function login(options = {}) {
    const env = { ...repo.env, KANZAKI_CHATGPT_ISSUER: auth.url, KANZAKI_CHATGPT_API: server.url };
    await saveCredentials(await loginWithChatGpt({}, { env, openBrowser: fetch, ...options }), env);
  }
  async function loginExpired() {
    auth.overrides = { grant: { expires_in: 1 } };
    await login();
    auth.overrides = {};
  }
  const model = async (env = {}) => (await loadSetup(repo.root, { env: { ...repo.env, ...env } })).model!;
  const bearers = () => [...new Set(server.requests.map(({ headers }) => headers.authorization))];

  it("asks the Responses API with the token, in the form that a plan allows", async () => {
    await login();
    assert.equal(await ask(await model({ OPENAI_BASE_URL: `${server.url}/for-another-program` })), ANSWER);

    const [{ url, body }] = server.requests;
    assert.deepEqual([url, bearers(), auth.refreshes], ["/v1/responses", [`Bearer ${auth.accessToken}`], 0]);
    assert.deepEqual(Object.keys(body).sort(), ["input", "instructions", "model", "store", "stream", "text"]);
  });

  it("keeps the default model if the plan lists it, and else takes the first that it lists", async () => {
    const { model: usual } = PROVIDERS.openai;
    for (const [visibility, expected] of [
      ["list", undefined],
      ["hide", "first"],
    ]) {
      const models = [
        { slug: "internal", visibility: "hide" },
        { slug: "first", visibility: "list" },
        { slug: usual, visibility },
      ];
      server.pages["/v1/models"] = () => ({ models });
      await login();
      assert.equal((await readCredentials(repo.env)).credentials!.model, expected);
    }
  });

  it("registers once for an account, and keeps one id for the machine", async () => {
    await login();
    const { clientId } = (await readCredentials(repo.env)).credentials!.chatGpt!;
    await login();
    await logout(repo.env);
    await login();

    const seen = (name: string) => auth.authorizations.map((fields) => fields[name]);
    assert.deepEqual(seen("client_id"), ["dynamic_agent_client", clientId, "dynamic_agent_client"]);
    assert.deepEqual(seen("agent_name_hint"), ["Kanzaki", undefined, "Kanzaki"]);
    assert.match([...new Set(seen("ext_agent_host_id"))].join(), /^urn:uuid:[\w-]{36}$/);
  });

  for (const [name, overrides, message] of [
    ["the user declines", { callback: { error: "access_denied" } }, /access_denied/],
    ["the plan is not granted", { grant: { scope: "openid email" } }, /not allowed to use the account's plan/],
    ["the ID token is for another sign-in", { claims: { nonce: "other" } }, /nonce/],
    ["the ID token is for another client", { claims: { aud: "other" } }, /aud/],
    ["the ID token is not the issuer's", { isForged: true }, /signature/],
  ] as const) {
    it(`fails when ${name}`, async () => {
      auth.overrides = overrides;
      await assert.rejects(login(), { code: "bad-input", message });
    });
  }

  it("waits on through a callback that is not its own", async () => {
    const openBrowser = async (url: string) => {
      const stray = await fetch(`${new URL(url).searchParams.get("redirect_uri")}?code=1&state=other`);
      assert.equal(stray.status, 404);
      await fetch(url);
    };
    await login({ openBrowser });
    assert.equal(await ask(await model()), ANSWER);
  });

  it("can be cancelled while the browser is open", async () => {
    const cancel = new AbortController();
    await assert.rejects(login({ openBrowser: () => cancel.abort(), signal: cancel.signal }), { name: "AbortError" });
  });

  it("spends a refresh token once, however many requests and processes need it", async () => {
    await loginExpired();
    const signedIn = await model();
    const commands = [1, 2, 3].map(async () => (await kanzaki(repo, ["status", "--test"])).code);
    assert.deepEqual(await Promise.all(commands), [0, 0, 0]);
    assert.deepEqual([auth.refreshes, bearers()], [1, [`Bearer ${auth.accessToken}`]]);

    await loginExpired();
    assert.deepEqual(await Promise.all([1, 2, 3].map(() => ask(signedIn))), [ANSWER, ANSWER, ANSWER]);
    assert.equal(auth.refreshes, 2);
    assert.equal((await readCredentials(repo.env)).credentials!.chatGpt!.refreshToken, auth.refreshToken);
  });

  it("does not spend a refresh token while the new one could not be saved", async function () {
    if (process.platform === "win32") this.skip();
    await loginExpired();
    const full = ["sh", "-c", 'ulimit -f 0 && exec "$@"', "-", process.execPath, KANZAKI];
    assert.match((await run(repo, [...full, "status", "--test"])).stdout, /^There is no room to write/m);
    assert.equal(auth.refreshes, 0);
  });

  it("asks for a new sign-in when the refresh token or the access token is refused", async () => {
    await loginExpired();
    auth.refreshToken = "another";
    assert.match((await ask(await model())).message, /has ended \(invalid_grant\)\. Run kanzaki login --use-chatgpt/);

    await login();
    server.script = () => Fault.status(401, { message: `Bad token ${auth.accessToken}` });
    assert.match((await ask(await model())).message, /\[key\].* Run kanzaki login --use-chatgpt/);
  });

  it("keeps the sign-in through an outage", async () => {
    await loginExpired();
    auth.isDown = true;
    assert.match((await kanzaki(repo, ["status", "--test"])).stdout, /could not be renewed/);
    auth.isDown = false;
    assert.equal(await ask(await model()), ANSWER);
  });

  it("revokes the sign-in at logout, which also stops a review that is under way", async () => {
    await login();
    const signedIn = await model();
    assert.equal(await logout(repo.env), "The saved login was removed.");
    assert.equal(auth.refreshToken, "");
    assert.match((await ask(signedIn)).message, /signed out/);
  });

  it("logs out even when the issuer cannot be told", async () => {
    await login();
    auth.isDown = true;
    assert.match(await logout(repo.env), /did not confirm/);
    assert.equal(await model(), undefined);
  });
});
