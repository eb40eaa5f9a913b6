import assert from "node:assert/strict";
import { Asker } from "../../../src/core/models/asker";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { ANSWER, ask, PROMPT } from "../../support/asking";
import { Fault, ModelServer, useModel } from "../../support/model-server";

describe("asking a model", () => {
  let server: ModelServer;
  useModel((started) => (server = started));
  const model = (flags = {}) => connect(resolveEndpoint({ baseUrl: server.url, ...flags }, {})!);
  const askMany = (count: number, requestLimit = 100) => {
    const asker = new Asker(model(), { requestLimit });
    const read = (text: string) => (text === ANSWER ? text : undefined);
    return Promise.all<any>(Array.from({ length: count }, () => asker.ask(() => PROMPT, read)));
  };

  for (const status of [429, 503]) {
    it(`waits as long as Retry-After asks with a ${status}, shows it, and can be cancelled`, async () => {
      server.script = () => Fault.status(status, undefined, { "retry-after": "50" });
      const waits: number[] = [];
      const asker = new Asker(model(), {
        requestLimit: 9,
        onProgress({ waitSeconds }) {
          if (waitSeconds) {
            waits.push(waitSeconds);
            asker.close();
          }
        },
      });
      await assert.rejects(
        asker.ask(() => PROMPT, String),
        { name: "AbortError" },
      );
      // A busy machine may lose some seconds. A wait of our own would start at one.
      assert.deepEqual([waits.map((seconds) => seconds > 10), server.requests.length], [[true], 1]);
    });
  }

  it("quotes neither the key nor a whole page from a reply that was stopped", async () => {
    const apiKey = "key-0123456789";
    const words = `${"x".repeat(285)} ${apiKey} ${"y".repeat(900)}`;
    for (const choice of [{ finish_reason: words }, { delta: { refusal: words }, finish_reason: "stop" }]) {
      server.script = () => new Fault((response) => response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\n`));
      const { message } = await ask(model({ apiKey }));
      assert.match(message, /\[key\]/);
      assert.doesNotMatch(message, /key-|y{20}/);
    }
  });

  it("takes a reply for cut if any of its endings says so", async () => {
    for (const ends of [
      ["stop", "length"],
      ["length", "stop"],
    ]) {
      const choices = [{ delta: { content: ANSWER } }, ...ends.map((end) => ({ finish_reason: end }))];
      const events = choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`);
      server.script = () => new Fault((response) => response.end(events.join("")));
      assert.match((await ask(model())).message, /stopped before it had answered \(length\)/);
    }
  });

  it("gives up at once when asked to wait for an hour", async () => {
    server.script = () => Fault.status(429, undefined, { "retry-after": "3600" });
    assert.match((await askMany(5)).at(-1).message, /Try again later/);
    assert.equal(server.requests.length, 1);
  });

  it("ends early on a server that only fails", async () => {
    server.script = () => Fault.status(500, undefined, { "retry-after": "0" });
    assert.match((await askMany(20)).at(-1).message, /is busy or failing/);
    assert.equal(server.requests.length, 4);
  });

  it("ends early on a model whose replies are useless", async () => {
    server.script = () => "Looks good to me.";
    assert.match((await askMany(20)).at(-1).message, /not the JSON that was asked for/);
    assert.equal(server.requests.length, 6);
  });

  it("keeps to its request limit", async () => {
    const [first, second, third] = await askMany(3, 2);
    assert.deepEqual([first, second, third.kind, server.requests.length], [ANSWER, ANSWER, "denied", 2]);
  });

  it("sends no key to a server that was given none, and says so when it wants one", async () => {
    server.script = () => Fault.status(401);
    assert.match((await ask(model())).message, /asks for a key/);
    assert.equal(server.requests[0].headers.authorization, undefined);
  });
});
