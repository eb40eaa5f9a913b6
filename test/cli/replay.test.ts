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

describe("kanzaki rules stats", () => {
  it("counts what the reviews found, as text and as JSON", async () => {
    const repo = Repo.empty().commit({ ".kanzaki/rules.md": "- [ ] @forbid(/debugger/) No breakpoint\n" });
    assert.match((await kanzaki(repo, ["rules", "stats"])).stdout, /^No review has been counted/);
    await kanzaki(repo.stage({ "a.js": "debugger;\n" }), ["check"]);
    await kanzaki(repo.stage({ "a.js": "fine();\n" }), ["check"]);

    const { stdout } = await kanzaki(repo, ["rules", "stats"]);
    assert.match(
      stdout,
      /^Asked +Broken +Fixed +Dismissed +Tokens +Rule\n +1 +1 +1 +0 +0 {2}No breakpoint\n\n1 change /,
    );
    const { changes, rules } = JSON.parse((await kanzaki(repo, ["rules", "stats", "--format", "json"])).stdout);
    assert.deepEqual([changes, rules[0].line, rules[0].fixed], [1, 1, 1]);
  });
});
