import assert from "node:assert/strict";
import { Repo } from "../../../support/repo";
import { Watching } from "../watching";

const WORK = ["added committed +1 -0", "added untracked +1 -0"];

/** Both branches have gone on since they parted. */
function branched(): Repo {
  const repo = Repo.empty().commit({ a: "1\n" });
  repo.git("branch", "task");
  repo.commit({ theirs: "1\n" }).git("switch", "--quiet", "task");
  return repo.commit({ committed: "1\n" }).write({ untracked: "1\n" });
}

describe("a view with a base", () => {
  for (const update of [
    ["rebase", "main"],
    ["merge", "--no-edit", "main"],
    ["merge", "--no-commit", "main"],
  ]) {
    it(`shows only the branch's own work, also after git ${update.join(" ")}`, async () => {
      const view = await Watching.start(branched(), { base: "main" });
      assert.deepEqual(view.list, WORK);
      await view.git(...update);
      assert.deepEqual([view.list, view.state.notice], [WORK, undefined]);
    });
  }

  it("is shared with other watchers, resumed, and ended by a reset", async () => {
    const repo = branched();
    const other = await Watching.start(repo);
    const view = await Watching.start(repo, { base: "main" });
    await other.report(".git/kanzaki/watch/state.json");
    assert.deepEqual(other.list, WORK);
    await Promise.all([other.watch.stop(), view.watch.stop()]);

    repo.git("rebase", "main");
    const resumed = await Watching.start(repo, { resume: true });
    assert.deepEqual(resumed.list, WORK);
    await resumed.watch.resetBaseline();
    assert.deepEqual([resumed.list, resumed.state.baseline.base], [WORK.slice(1), undefined]);
  });

  it("refuses a name that is no ancestor's, and outlasts its branch", async () => {
    const view = await Watching.start(branched(), { base: "main" });
    for (const name of ["missing", "--all", ""]) {
      await assert.rejects(view.watch.resetBaseline(name), /is not a branch or commit/);
    }
    await view.git("branch", "-D", "main");
    assert.deepEqual([view.list, view.state.problem], [WORK, undefined]);
  });
});
