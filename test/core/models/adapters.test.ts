import assert from "node:assert/strict";
import { once } from "node:events";
import { Asker } from "../../../src/core/models/asker";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { ANSWER, ask, assertHangsUpWhenCancelled, CALL, PROMPT } from "../../support/asking";
import { Fault, ModelServer, useModel } from "../../support/model-server";

const KEY = "secret-key-0123456789";
const AT_ONCE = { "retry-after": "0" };

const APIS = [
  {
    path: "/v1/responses",
    env: (url) => ({ OPENAI_BASE_URL: url }),
    keyHeader: ["authorization", `Bearer ${KEY}`],
    overflow: { code: "context_length_exceeded", message: "Your input is over the limit." },
    cachedUsage: '"input_tokens":100,"input_tokens_details":{"cached_tokens":60,"cache_write_tokens":30}',
    streamError:
      'event: response.failed\ndata: {"type":"response.failed","response":{"error":{"code":"server_error"}}}',
  },
  {
    path: "/v1/chat/completions",
    env: (url) => ({ KANZAKI_BASE_URL: url }),
    keyHeader: ["authorization", `Bearer ${KEY}`],
    overflow: { type: "exceed_context_size_error", message: "Try a larger one." },
    cachedUsage: '"prompt_tokens":100,"prompt_tokens_details":{"cached_tokens":60,"cache_write_tokens":30}',
    streamError: 'data: {"error":{"type":"server_error","message":"Failed"}}',
  },
  {
    path: "/v1/messages",
    env: (url) => ({ ANTHROPIC_BASE_URL: url, KANZAKI_PROVIDER: "anthropic" }),
    keyHeader: ["x-api-key", KEY],
    overflow: { type: "invalid_request_error", message: "prompt is too long: 300000 tokens > 200000 maximum" },
    cachedUsage: '"input_tokens":10,"cache_read_input_tokens":60,"cache_creation_input_tokens":30',
    streamError: 'event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}',
  },
];

for (const { path, env, keyHeader, overflow, cachedUsage, streamError } of APIS) {
  describe(`the adapter for ${path}`, () => {
    let server: ModelServer;
    useModel((started) => (server = started));
    const model = (flags = {}) => connect(resolveEndpoint({ apiKey: KEY, ...flags }, env(server.url))!);
    const failOnce = (fault: Fault) => (server.script = (answer) => (server.requests.length === 1 ? fault : answer));
    const firstFailure = (fault: Fault) => {
      server.script = () => fault;
      return model()
        .ask(PROMPT, CALL)
        .then(assert.fail as any, (error) => error);
    };

    it("streams a reply under the schema, with the key, and counts its tokens", async () => {
      const asker = new Asker(model({ model: "chosen" }), { requestLimit: 1 });
      assert.equal(await asker.ask(() => PROMPT, String), ANSWER);
      assert.deepEqual(asker.usage, { requests: 1, inputTokens: 100, outputTokens: 10 });

      const [{ url, headers, body, prompt }] = server.requests;
      assert.deepEqual([url, headers[keyHeader[0]], prompt], [path, keyHeader[1], `${PROMPT.system}\n${PROMPT.user}`]);
      assert.deepEqual([body.model, body.stream], ["chosen", true]);
      assert.equal(body.temperature, path === "/v1/chat/completions" ? 0 : undefined);
      assert.equal(body.store, path === "/v1/responses" ? false : undefined);
    });

    it("tells cache reads and cache writes from the rest of the input", async () => {
      server.script = () =>
        new Fault((response, events) =>
          response.end(
            events(ANSWER)
              .join("")
              .replace(/"\w+_tokens":100/, cachedUsage),
          ),
        );
      const reply = await model().ask(PROMPT, CALL);
      const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = reply;
      assert.deepEqual([inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens], [100, 60, 30, 10]);
    });

    it("does not repeat a refused key, or quote it", async () => {
      server.script = () => Fault.status(401, { message: `Incorrect key ${KEY}` });
      const { kind, message } = await ask(model());
      assert.deepEqual([kind, server.requests.length], ["denied", 1]);
      assert.match(message, /refused the key .*\[key\].* Run kanzaki status/);
    });

    it("tries again after a 429, a 500, an error in the stream and a broken stream", async () => {
      const faults = [
        Fault.status(429, { message: "Too many tokens, please wait" }, AT_ONCE),
        Fault.status(500, undefined, AT_ONCE),
        new Fault((response) => response.end(`${streamError}\n\n`)),
        Fault.broken('{"verdicts":["from half a stream"]}'),
      ];
      for (const fault of faults) {
        server.requests = [];
        failOnce(fault);
        assert.deepEqual([await ask(model()), server.requests.length], [ANSWER, 2]);
      }
    });

    it("takes a dropped connection for a passing fault", async () => {
      const drop = new Fault((response, events) => response.write(events("{")[0], () => response.destroy()));
      assert.equal((await firstFailure(drop)).kind, "transient");
    });

    it("reads Retry-After as seconds or as a date", async () => {
      const wait = async (header: string) =>
        (await firstFailure(Fault.status(429, undefined, { "retry-after": header }))).retryAfterSeconds;
      assert.equal(await wait("7"), 7);
      assert.equal(await wait(new Date(0).toUTCString()), 0);
      assert.ok((await wait(new Date(Date.now() + 3_600_000).toUTCString())) > 3000);
    });

    it("does not wait for an account that has run out", async () => {
      for (const code of ["insufficient_quota", "subscription_sharing_usage_limit_exceeded"]) {
        assert.equal((await firstFailure(Fault.status(429, { code }))).kind, "denied");
      }
    });

    for (const stop of ["length", "refusal"]) {
      it(`takes no verdict from a reply that ended for ${stop}, however whole it looks`, async () => {
        server.script = () => Fault.stopped(stop, ANSWER);
        assert.match((await ask(model())).message, /stopped before it had answered \((length|max_|refusal)/);
        assert.equal(server.requests.length, 2);
      });
    }

    it("tells an overflow from other bad requests", async () => {
      assert.equal((await firstFailure(Fault.status(400, overflow))).kind, "overflow");
      assert.equal((await firstFailure(Fault.status(413))).kind, "overflow");
      assert.equal((await firstFailure(Fault.status(429, { message: "Request too large for it" }))).kind, "overflow");
      assert.equal((await firstFailure(Fault.status(400))).kind, "failed");
      if (path === "/v1/messages") {
        assert.equal((await firstFailure(Fault.stopped("model_context_window_exceeded", "{"))).kind, "overflow");
      }
    });

    it("takes each ping or comment for a sign of life", async () => {
      const pings = [
        ": thinking\n\n",
        ":",
        "\n\n",
        ...(path === "/v1/messages" ? ['event: ping\ndata: {"type":"ping"}\n\n'] : []),
      ];
      // Each piece is sent only when the one before it was noticed.
      let onActivity = () => {};
      server.script = () =>
        new Fault((response, events) => {
          onActivity = () =>
            void (pings.length > 0
              ? response.write(pings.shift())
              : response.writableEnded || response.end(events(ANSWER).join("")));
          response.flushHeaders();
        });
      assert.equal((await model().ask(PROMPT, { ...CALL, onActivity: () => onActivity() })).text, ANSWER);
    });

    it("reads a stream that has another content type", async () => {
      server.script = () =>
        new Fault((response, events) =>
          response.writeHead(200, { "content-type": "text/plain" }).end(events(ANSWER).join("")),
        );
      assert.equal(await ask(model()), ANSWER);
    });

    it("hangs up on a stalled stream", async () => {
      let closed;
      server.script = () =>
        new Fault((response, events) => {
          closed = once(response, "close");
          Fault.stall.act(response, events);
        });
      assert.match((await ask(model({ timeout: "1" }))).message, /did not answer in time .* KANZAKI_TIMEOUT/);
      await closed;
    });

    it("hangs up when cancelled", () => assertHangsUpWhenCancelled(model(), server));

    it("answers under a timeout that is too long for a timer", async () => {
      assert.equal(await ask(model({ timeout: "999999999" })), ANSWER);
    });

    it("follows no redirect", async () => {
      failOnce(Fault.status(307, undefined, { location: `${server.url}/elsewhere${path}` }));
      assert.match((await ask(model())).message, /Check the model's name and the base URL/);
      assert.equal(server.requests.length, 1);
    });
  });
}

describe("a compatible server", () => {
  let server: ModelServer;
  useModel((started) => (server = started));

  it("may send its text as a list of parts, and count its thinking in the total only", async () => {
    const content = [
      { type: "thinking", thinking: [{ type: "text", text: "Hm" }] },
      { type: "text", text: ANSWER },
    ];
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 150 };
    const chunk = { choices: [{ delta: { content }, finish_reason: "stop" }], usage };
    server.script = () => new Fault((response) => response.end(`data: ${JSON.stringify(chunk)}\n\n`));
    const { text, outputTokens } = await connect(resolveEndpoint({}, server.env)!).ask(PROMPT, CALL);
    assert.deepEqual([text, outputTokens], [ANSWER, 50]);
  });

  it("may refuse in the model's own words", async () => {
    server.script = () => Fault.stopped("refusal", "I cannot\nhelp");
    assert.match((await ask(connect(resolveEndpoint({}, server.env)!))).message, /\(refusal: I cannot help\)/);
  });

  it("may send an empty finish reason on the way, and its own word for a normal end", async () => {
    server.script = (answer) =>
      new Fault((response, events) => {
        const stream = events(JSON.stringify(answer)).join("");
        response.end(stream.replace('"delta"', '"finish_reason":"","delta"').replace('"stop"', '"eos"'));
      });
    assert.equal(await ask(connect(resolveEndpoint({}, server.env)!)), ANSWER);
  });
});
