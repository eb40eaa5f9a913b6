import assert from "node:assert/strict";
import { kanzaki } from "../support/cli";
import { Fault, useModel, type ModelServer } from "../support/model-server";
import { Repo } from "../support/repo";

describe("kanzaki rules replay", () => {
  let model: ModelServer;
  useModel((started) => (model = started));
  const history = () =>
    Repo.empty()
      .commit({ "a.js": "fine();\n" })
      .commit({ "b.js": "alpha();\n" })
      .write({ ".kanzaki/rules.md": "- [ ] @file No `alpha`\n- [ ] @forbid(/fine/) Nothing is fine\n" });

  it("shows the cost first, then the findings and the counts of one rule", async () => {
    const { code, stdout } = await kanzaki(history(), ["rules", "replay", "alpha"], { env: model.env });
    assert.match(stdout, /^The model must read 2 commits: about 2 requests/);
    assert.match(
      stdout,
      /b\.js, line 1: It holds alpha\.\n +> alpha\(\);\n\nStopped +Passed .*\n +1 +1 +1 {2}No `alpha`\n\n/,
    );
    assert.match(stdout, /Replayed 2 commits: error rules would have stopped 1 /);
    assert.equal(code, 0);
  });

  it("shows what was finished after Ctrl+C", async function () {
    if (process.platform === "win32") this.skip();
    const stopWith = new Promise<NodeJS.Signals>((stop) => {
      model.script = (answer) => (model.requests.length === 1 ? answer : (stop("SIGINT"), Fault.stall));
    });
    const args = ["rules", "replay", "--format", "json"];
    const { code, stdout } = await kanzaki(history(), args, { env: model.env, stopWith });
    const { commits, leftOut, blocked } = JSON.parse(stdout);
    assert.deepEqual([code, commits.length, leftOut, blocked], [130, 1, 1, 1]);
  });
});
