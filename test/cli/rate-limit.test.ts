import assert from "node:assert/strict";
import { kanzaki } from "../support/cli";
import { Fault, ModelServer, useModel } from "../support/model-server";
import { Repo } from "../support/repo";

describe("kanzaki check under a rate limit", () => {
  let server: ModelServer;
  useModel((started) => (server = started));

  it("says on standard error that it waits, and then passes", async () => {
    const repo = Repo.with("- [ ] @file No `debugger`\n").stage({ "a.js": "start();\n" });
    server.script = (answer) => (server.requests.length === 1 ? Fault.status(429) : answer);

    const { code, stderr } = await kanzaki(repo, ["check", "--effort", "high"], { env: server.env });

    assert.deepEqual([code, stderr], [0, "Waiting 1 s for a rate limit…\n"]);
    assert.equal(server.requests[1].body.reasoning_effort, "high");
  });
});
