import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { kanzaki, KANZAKI } from "../support/cli";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo } from "../support/repo";
import { useTmux } from "../support/tmux";

const RULES_PATH = ".kanzaki/rules.md";
const FILES = { "CLAUDE.md": "Run the tests with make.\n\n- Never `eval`.\n- Avoid `sleep`.\n", "shop.py": "" };

describe("drafting rules from the command line", () => {
  let model: ModelServer;
  useModel((started) => (model = started));
  const run = async (repo: Repo, ...args: string[]) => (await kanzaki(repo, args, { env: model.env })).stdout;

  it("shows a draft, writes it with --yes, and follows its source", async () => {
    const repo = Repo.empty().commit(FILES);
    assert.match(await run(repo, "learn", "--draft"), /CLAUDE\.md:1 +Run the tests[^]*warns[^]*Nothing was written/);
    assert.ok(!existsSync(repo.path(".kanzaki")));
    assert.match(await run(repo, "learn", "--draft", "CLAUDE.md", "--yes"), /2 new rules from CLAUDE\.md/);

    repo.write({ "CLAUDE.md": FILES["CLAUDE.md"].replace("eval", "exec") });
    assert.match(await run(repo, "rules", "check"), /rules\.md:5:1.*has changed[^]*Run kanzaki learn/);
    assert.match(await run(repo, "learn", "--yes"), /No `exec`[^]*Remove: No `eval`/);
    assert.match(await run(repo, "rules", "check"), /2 rules .* 0 warnings/);
  });

  it("writes the starter in the project's language where it cannot ask, and names the conventions", async () => {
    const repo = Repo.empty().commit(FILES);
    assert.match(await run(repo, "init"), /To add rules from CLAUDE\.md, run kanzaki learn --draft/);
    assert.match(repo.read(RULES_PATH), /```py bad/);
    assert.deepEqual(model.requests, []);
  });

  describe("in a terminal", () => {
    const start = useTmux();

    it("offers the conventions first, and takes rules one by one", async () => {
      const repo = Repo.empty().commit(FILES);
      const command = ["sh", "-c", '"$@"; read end', "sh", process.execPath, KANZAKI, "init"];
      const tmux = start(repo, { env: model.env, command });
      await tmux.shows(/has conventions in CLAUDE\.md/);
      tmux.press("Enter");
      await tmux.shows(/1\/2 No `eval`[^]*● Yes/);
      tmux.press("Enter");
      await tmux.shows(/2\/2 No `sleep`[^]*● Yes/);
      tmux.press("Down", "Enter");
      await tmux.shows(/Wrote \.kanzaki\/rules\.md/);
      assert.deepEqual(repo.read(RULES_PATH).match(/No `\w+`/g), ["No `eval`"]);
    });
  });
});
