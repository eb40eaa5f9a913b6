import assert from "node:assert/strict";
import { KANZAKI, kanzaki } from "../support/cli";
import { fixByCapitals } from "../support/fixer";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo } from "../support/repo";
import { useTmux } from "../support/tmux";

const staged = () => Repo.with("- [ ] @forbid(/beta/) No beta\n").stage({ "a.txt": "beta\n", "b.txt": "beta\n" });

describe("kanzaki fix", () => {
  let model: ModelServer;
  useModel((it) => fixByCapitals((model = it)));
  const fix = (repo: Repo, ...args: string[]) => kanzaki(repo, ["fix", ...args], { env: model.env });

  it("only shows the diff with no terminal, and writes that same diff with --yes", async () => {
    const repo = staged();

    const shown = await fix(repo);
    assert.match(shown.stdout, /^-beta\n\+BETA\n[^]*^Fixes for 2 of 2 findings · 2 requests, \d+ tokens\nNothing was/m);
    assert.deepEqual([shown.code, repo.git("diff")], [1, ""]);

    const written = await fix(repo, "--yes");
    assert.match(written.stdout, /0 requests\nWrote a.txt\nWrote b.txt\nThe fixes are not staged/);
    assert.deepEqual([written.code, repo.read("b.txt")], [0, "BETA\n"]);
    assert.match((await kanzaki(repo, ["usage"])).stdout, /^fix +2 /m);
  });

  it("says why a finding is left, and fixes only those that are named", async () => {
    const repo = staged().stage({ "c.txt": "hard beta\n" });
    const { stdout } = await fix(repo);
    assert.match(stdout, /^Not fixed: c.txt:1 .*\n .*It is hard/m);

    const { code } = await fix(repo, /^Fix: b.txt.*\[(\w+)\]/m.exec(stdout)![1], "-y");
    assert.deepEqual([code, repo.git("diff", "--name-only")], [0, "b.txt\n"]);
    assert.match((await fix(repo, "nothing")).stderr, /no finding "nothing"/);
  });

  describe("in a terminal", () => {
    const start = useTmux();

    it("asks first, and leaves a file that changed while it asked", async () => {
      const repo = staged();
      const command = ["sh", "-c", '"$0" "$1" fix; echo "exit $?"; read end', process.execPath, KANZAKI];
      const terminal = start(repo, { command, env: model.env, size: [110, 60] });
      await terminal.shows(/\+BETA/, /Write 2 files\?/);

      repo.write({ "a.txt": "beta, edited\n" });
      terminal.press("y");

      await terminal.shows(/a.txt changed in the meantime/, /Wrote b.txt/, /exit 1/);
      assert.deepEqual([repo.read("a.txt"), repo.read("b.txt")], ["beta, edited\n", "BETA\n"]);
    });
  });
});
