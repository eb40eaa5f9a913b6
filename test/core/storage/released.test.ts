// The fixtures are as release 0.1.0 wrote them. They must never be written again.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readReceipt } from "../../../src/core/agents/install/receipt";
import { readEdits } from "../../../src/core/edit-log/log";
import { readSavedComplaints } from "../../../src/core/learn/saved-complaints";
import { readCredentials } from "../../../src/core/models/credentials";
import { readProjectRecords } from "../../../src/core/scars/history";
import { AnswerList, listScars, resolveScar } from "../../../src/core/scars";
import { changeSummary } from "../../../src/core/scars/answer-wording";
import { readRecords, recordsStore } from "../../../src/core/scars/records";
import { readStore } from "../../../src/core/watch/baseline/store";
import { kanzaki } from "../../support/cli";
import { Repo } from "../../support/repo";
import { open } from "../scars/open";
import { Watching } from "../watch/watching";

const FIXTURES = join(__dirname, "../../fixtures/stored-0.1.0");

function upgraded(): Repo {
  const repo = Repo.with("- [ ] @forbid(/debugger/) No debugger is left\n", {
    "b.json": "{}\n",
    "lines.txt": "1\n2\n3\n",
  });
  cpSync(join(FIXTURES, "git"), repo.path(".git/kanzaki"), { recursive: true });
  cpSync(join(FIXTURES, "config"), join(repo.home, ".config/kanzaki"), { recursive: true });
  cpSync(join(FIXTURES, "dismissals"), repo.path(".kanzaki/dismissals"), { recursive: true });
  return repo;
}

describe("data that release 0.1.0 stored", () => {
  it("gives its scars, with their ids and answers, and is written back the same", async () => {
    const repo = upgraded().commit({
      "a.js": "a();\n// @kizu[ask]: explain this change\nb();\n",
      "c.py": "import os  # @kizu[ask]: why  # noqa: F401\n",
    });
    const repository = await open(repo);
    recordsStore(repository.gitDir).write({ scars: readRecords(repository.gitDir) });
    assert.equal(repo.read(".git/kanzaki/scars.json"), readFileSync(join(FIXTURES, "git/scars.json"), "utf8"));
    assert.deepEqual(
      (await listScars(repository)).map(({ id, path, line, origin }) => `${id} ${path}:${line} ${origin}`),
      ["34475bb5 a.js:3 user", "1f028116 b.json:1 user", "1b5d7c3d c.py:1 user"],
    );
    assert.equal(readRecords(repository.gitDir)[0].answer, "Reverted.");
  });

  it("keeps the scars of a linked worktree open there, and as history once it is removed", async () => {
    const repo = upgraded().commit({ "a.js": "a();\nb();\n" });
    const linked = repo.addWorktree("feature");
    cpSync(join(FIXTURES, "worktree"), repo.path(".git/worktrees/feature/kanzaki"), { recursive: true });
    const repository = await open(repo);
    await listScars(repository);
    const history = () =>
      readProjectRecords(repository)
        .filter(({ worktree }) => worktree === "feature")
        .map(({ id, state, answer }) => `${id} ${state} ${answer}`);
    assert.deepEqual(history(), ["7ae07250 resolved Renamed.", "42fcfb92 open undefined"]);

    repo.git("worktree", "remove", linked.root);
    assert.deepEqual(history(), ["7ae07250 resolved Renamed.", "42fcfb92 resolved undefined"]);
  });

  it("shows its answers, checks a new answer to its scar, and keeps one whose comment is overwritten", async () => {
    const repo = upgraded().commit({ "a.js": "a();\n// @kizu[ask]: explain this change\nb();\n", "c.py": "x = 1\n" });
    const repository = await open(repo);
    const [asked, , erased] = await listScars(repository);
    assert.deepEqual([erased.id, erased.isErased], ["1b5d7c3d", true]);

    repo.write({ "a.js": repo.read("a.js").replace("b()", "c()") });
    await resolveScar(repository, asked, { answer: "Renamed." });
    const answers = await new AnswerList(repository).update("all");
    assert.deepEqual(answers.map((it) => `${it.answer} ${changeSummary(it)}`).sort(), [
      "Renamed. Changed here: +1 -1.",
      "Reverted. There is no copy of the earlier lines to compare with.",
    ]);
  });

  it("gives its baseline and seen marks, and has its reverts undone", async () => {
    const repo = upgraded().write({ "seen.txt": "seen\n" });
    assert.equal(readStore(await open(repo))?.baseline.id, "c824b4ba92ee02b8c4b581bce5fd684a28582ce0");
    const view = await Watching.start(repo);
    assert.ok(view.state.seen.has(view.file("seen.txt").hunks[0].id));
    await view.watch.undo();
    await view.watch.undo();
    assert.deepEqual([repo.read("new.txt"), repo.read("lines.txt")], ["new\n", "1\ntwo\n3\n"]);
  });

  it("gives its edit log, its turn's baseline and its complaints", async () => {
    const repository = await open(upgraded());
    assert.deepEqual(
      readEdits(repository.gitDir).map(({ tool, path, before, after }) => `${tool} ${path} ${before} ${after}`),
      ["Write d.js absent d();\n"],
    );
    assert.deepEqual(readSavedComplaints(repository), { typed: ["Name things plainly"], settled: [], refused: [] });
  });

  it("gives its login and the receipt of a connected agent", async () => {
    const { env } = upgraded();
    assert.deepEqual(await readCredentials(env), {
      credentials: { provider: "anthropic", apiKey: "not-a-key", model: "some-model" },
    });
    assert.deepEqual(readReceipt("/tmp/project/.claude/settings.local.json", env), {
      scope: "project-local",
      found: {},
      newFolders: 1,
    });
  });

  it("dismisses what it dismissed", async () => {
    const repo = upgraded().stage({ "debug.js": "debugger;\n" });
    repo.git("add", ".kanzaki");
    const { code, stdout } = await kanzaki(repo, ["check"]);
    assert.deepEqual([code, /1 dismissed/.test(stdout)], [0, true], stdout);
  });
});
