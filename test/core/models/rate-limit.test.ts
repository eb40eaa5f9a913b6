import assert from "node:assert/strict";
import { Asker } from "../../../src/core/models/asker";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { RateLimitPause } from "../../../src/core/models/rate-limit";
import { ANSWER, PROMPT } from "../../support/asking";
import { Fault, ModelServer, useModel } from "../../support/model-server";

describe("a rate limit", () => {
  let server: ModelServer;
  useModel((started) => (server = started));
  const model = () => connect(resolveEndpoint({}, server.env)!);

  /** The pauses that are made for a server that always refuses, and asks for this wait. */
  function pausesFor(asked: number | undefined, pause = new RateLimitPause(() => {}), now = 0) {
    const pauses: number[] = [];
    for (; pause.begin(asked, now); now += pauses.at(-1)! * 1000) {
      pauses.push(pause.secondsLeft(now));
    }
    return pauses;
  }

  it("is waited for as told, or else for longer each time, for a minute", () => {
    assert.deepEqual(pausesFor(undefined), [1, 2, 4, 8, 16, 29]);
    assert.deepEqual(pausesFor(25), [25, 25, 25]);
    assert.deepEqual(pausesFor(0), [0, 0, 0, 8, 16, 32, 4]);
    assert.deepEqual(pausesFor(60), [60]);
    assert.deepEqual(pausesFor(61), []);
  });

  it("gets a new minute after an answer", () => {
    const pause = new RateLimitPause(() => {});
    pausesFor(undefined, pause);
    pause.noteAnswer();
    assert.deepEqual(pausesFor(60, pause, 100_000), [60]);
  });

  it("is one pause for the requests that meet it together, as long as the longest wait", () => {
    const pause = new RateLimitPause(() => {});
    for (const asked of [undefined, 5, ...Array(20).fill(undefined), 3]) {
      assert.ok(pause.begin(asked, 0));
    }
    assert.equal(pause.secondsLeft(0), 5);
  });

  it("pauses every slot, shows the wait, and uses up none of the review's requests", async () => {
    const events: string[] = [];
    let other: Promise<unknown> | undefined;
    server.script = (answer) => {
      events.push("request");
      return server.requests.length === 1 ? Fault.status(429, { message: "Try again in 900ms" }) : answer;
    };
    const asker = new Asker(model(), {
      requestLimit: 2,
      onProgress({ waitSeconds }) {
        if (waitSeconds !== undefined && !events.includes(`wait ${waitSeconds}`)) {
          events.push(`wait ${waitSeconds}`);
          other ??= asker.ask(() => PROMPT, String);
        }
      },
    });
    assert.deepEqual([await asker.ask(() => PROMPT, String), await other], [ANSWER, ANSWER]);
    assert.deepEqual(events, ["request", "wait 1", "wait 0", "request", "request"]);
  });
});
