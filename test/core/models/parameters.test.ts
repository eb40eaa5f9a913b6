import assert from "node:assert/strict";
import { mock } from "node:test";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { ANSWER, ask } from "../../support/asking";
import { Fault, ModelServer, useModel } from "../../support/model-server";
import { tempFolder } from "../../support/repo";

const CHAT = (url: string) => ({ KANZAKI_BASE_URL: url });
const RESPONSES = (url: string) => ({ OPENAI_BASE_URL: url });
const MESSAGES = (url: string) => ({ ANTHROPIC_BASE_URL: url, KANZAKI_PROVIDER: "anthropic" });
const saying = (message: string, status = 400) => Fault.status(status, { message });

/** The API, what the server will not take, and how it says so. */
const CASES: [typeof CHAT | typeof RESPONSES | typeof MESSAGES, RegExp, Fault][] = [
  [CHAT, /json_schema/, saying("This response_format type is unavailable now")],
  [CHAT, /response_format/, saying("Unrecognized request argument supplied: response_format")],
  [CHAT, /json_schema/, saying("JSON schema conversion failed", 500)],
  [
    CHAT,
    /stream_options/,
    Fault.body(422, { message: { detail: [{ loc: ["body", "stream_options"], msg: "Extra inputs" }] } }),
  ],
  [CHAT, /reasoning_effort/, saying('"llama3" does not support thinking')],
  [RESPONSES, /prompt_cache/, saying("prompt_cache_breakpoint is not supported on this model")],
  [RESPONSES, /"reasoning"/, Fault.status(400, { message: "Unsupported parameter", param: "reasoning.effort" })],
  [RESPONSES, /json_schema/, saying("'text.format' of type 'json_schema' is not supported with this model")],
  [MESSAGES, /effort/, saying("This model does not support the effort parameter.")],
  [MESSAGES, /output_config/, saying("output_config: Extra inputs are not permitted")],
  [MESSAGES, /"max_tokens":32000/, saying("max_tokens: 32000 > 8192, which is the maximum for this model")],
  [MESSAGES, /cache_control/, saying("system.0.cache_control: Extra inputs are not permitted")],
];

describe("a server that refuses an optional parameter", () => {
  let server: ModelServer, home: string;
  useModel((started) => (server = started));
  beforeEach(() => (home = tempFolder()));
  afterEach(() => mock.restoreAll());

  const model = (env: (url: string) => NodeJS.ProcessEnv = CHAT, name = "chosen") =>
    connect(resolveEndpoint({ apiKey: "key", model: name, effort: "low" }, env(server.url))!, {
      HOME: home,
      USERPROFILE: home,
    });
  const refuse = (pattern: RegExp, fault: Fault) =>
    (server.script = (answer, { body }) => (pattern.test(JSON.stringify(body)) ? fault : answer));
  async function requestsFor(asked: ReturnType<typeof model>) {
    server.requests = [];
    assert.equal(await ask(asked), ANSWER);
    return server.requests;
  }

  for (const [env, pattern, fault] of CASES) {
    it(`is asked without ${pattern.source} on ${env.name}, in later runs too`, async () => {
      refuse(pattern, fault);
      assert.ok((await requestsFor(model(env))).length > 1);
      assert.equal((await requestsFor(model(env))).length, 1);
    });
  }

  it("gets the shape in the prompt, and every parameter that it did not refuse", async () => {
    refuse(/json_schema/, saying("This response_format type is unavailable now"));
    const [first, { body, prompt }] = await requestsFor(model());
    assert.doesNotMatch(first.prompt, /JSON Schema/);
    assert.match(prompt, /JSON Schema: .*"verdicts"/);
    assert.deepEqual(
      [body.response_format, body.stream_options, body.reasoning_effort],
      [{ type: "json_object" }, { include_usage: true }, "low"],
    );
  });

  it("is sent the parameter again for another model, and after a week", async () => {
    refuse(/stream_options/, saying("Unknown field: stream_options"));
    await requestsFor(model());
    assert.equal((await requestsFor(model(CHAT, "another"))).length, 2);
    const later = Date.now() + 8 * 24 * 3600 * 1000;
    mock.method(Date, "now", () => later);
    assert.equal((await requestsFor(model())).length, 2);
  });

  it("is asked plainly when it names nothing, for this run only", async () => {
    refuse(/json_schema/, saying("Request contains an invalid argument."));
    const asked = model();
    assert.deepEqual((await requestsFor(asked)).at(-1)!.body.stream_options, { include_usage: true });
    assert.equal((await requestsFor(asked)).length, 1);
    assert.equal((await requestsFor(model())).length, 2);
  });

  it("keeps its parameters after a passing fault that happens to name one", async () => {
    for (const fault of [
      saying("No instance is free for kimi-k2-thinking", 503),
      saying("A table is missing in schema public", 500),
      Fault.status(400, { code: "json_validate_failed", message: "Generated JSON does not fit the schema" }),
    ]) {
      server.script = (answer) => (server.requests.length === 1 ? fault : answer);
      const asked = model();
      await requestsFor(asked);
      server.script = (answer) => answer;
      for (const next of [asked, model()]) {
        const [{ body }] = await requestsFor(next);
        assert.deepEqual([body.response_format.type, body.reasoning_effort], ["json_schema", "low"]);
      }
    }
  });

  it("keeps its parameters when leaving them out does not help", async () => {
    server.script = () => saying("The schema is not the trouble");
    const asked = model();
    assert.match((await ask(asked)).message, /not the trouble/);
    server.script = (answer) => answer;
    assert.equal((await requestsFor(asked))[0].body.response_format.type, "json_schema");
  });

  it("gets the shape in the second try, if it took the schema and ignored it", async () => {
    server.script = (answer, { prompt }) => (prompt.includes('"verdicts"') ? answer : "All good.");
    assert.equal((await requestsFor(model())).length, 2);
  });
});
