import assert from "node:assert/strict";
import { Fault, ModelServer, useModel } from "../../support/model-server";
import { filler, Repo } from "../../support/repo";
import { locations, reviewOf } from "../../support/review";

describe("a review whose requests fail", () => {
  let server: ModelServer, repo: Repo;
  useModel((started) => (server = started));
  beforeEach(() => {
    repo = Repo.with("- [ ] @file No `debugger`\n").stage({ "a.js": filler(400), "b.js": `${filler(400)}debugger;\n` });
  });
  const paths = ({ files }) => files.map(({ path }) => path);

  it("keeps the verdicts that arrived, and then asks only for the rest", async () => {
    const env = { KANZAKI_CONCURRENCY: "1", KANZAKI_CONTEXT_TOKENS: "8000" };
    server.script = (answer) => (server.requests.length === 1 ? answer : Fault.status(401));
    await reviewOf(repo, server, { env });
    const [answered, refused] = server.requests.map(paths);
    assert.notDeepEqual(answered, refused);

    server.requests = [];
    server.script = (answer) => answer;
    assert.deepEqual(locations(await reviewOf(repo, server, { env })), ["b.js:401"]);
    assert.deepEqual(server.requests.map(paths), [refused]);
  });

  it("goes on in smaller requests after an overflow", async () => {
    const overflow = Fault.status(400, { type: "exceed_context_size_error" });
    server.script = (answer, request) => (paths(request).length > 1 ? overflow : answer);
    const result = await reviewOf(repo, server, { env: { KANZAKI_CONCURRENCY: "1" } });
    assert.deepEqual([paths(server.requests[0]), locations(result)], [["a.js", "b.js"], ["b.js:401"]]);
  });
});
