import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { pathFrom } from "../../../../src/core/system/files";
import { readStore, storePath, updateStore } from "../../../../src/core/watch/baseline/store";
import { baselineLabel } from "../../../../src/core/watch/wording";
import { Repo, tempFolder } from "../../../support/repo";
import { numbered, until, Watching } from "../watching";

describe("the baseline", () => {
  it("outlasts the agent's commits and a reload, until it is reset", async () => {
    const view = await Watching.of({ a: "1\n" });
    view.repo.commit({ a: "2\n" });
    await view.report(".git/index");
    assert.deepEqual([view.list, view.state.notice], [["modified a +1 -1"], undefined]);
    await view.watch.stop();

    const reloaded = await Watching.start(view.repo, { resume: true });
    assert.deepEqual(reloaded.list, ["modified a +1 -1"]);
    await reloaded.write({ b: "1\n" });
    await reloaded.watch.resetBaseline();
    assert.deepEqual(reloaded.list, ["added b +1 -0"]);
    assert.equal(baselineLabel(reloaded.state.baseline), view.repo.git("rev-parse", "HEAD").slice(0, 7));
  });

  it("is HEAD for a new watch, unless another one is running", async () => {
    const first = await Watching.of({ a: "1\n" });
    const second = await Watching.start(first.repo.commit({ a: "2\n" }));
    assert.deepEqual(second.list, ["modified a +1 -1"]);
    await Promise.all([first.watch.stop(), second.watch.stop()]);
    assert.deepEqual((await Watching.start(first.repo)).list, []);
  });

  it("is empty before the first commit, and stays so after it", async () => {
    const view = await Watching.start(Repo.empty().write({ a: "1\n" }));
    view.repo.commit({ a: "1\n2\n" });
    await view.report(".git/index");
    assert.deepEqual([view.list, view.state.notice], [["added a +2 -0"], undefined]);
    assert.equal(baselineLabel(view.state.baseline), "no commits");
  });

  it("tells of a switch of branch, and not of a rebase", async () => {
    const repo = Repo.empty().commit({ a: "1\n" });
    repo.git("branch", "side");
    const view = await Watching.start(repo.commit({ a: "main\n" }));
    await view.git("switch", "side");
    assert.match(view.state.notice!, /branch is now side/);
    assert.deepEqual(view.list, ["modified a +1 -1"]);

    repo.commit({ a: "side\n" });
    await view.watch.resetBaseline();
    assert.throws(() => repo.git("rebase", "main"));
    await view.report(".git/HEAD");
    assert.equal(view.state.notice, undefined);
    await view.git("rebase", "--skip");
    assert.deepEqual([view.file("a").before, view.file("a").after, view.state.notice], ["side\n", "main\n", undefined]);

    await view.git("switch", "--detach");
    assert.match(view.state.notice!, /no branch/);
  });

  it("goes along to a branch that is made or renamed in place, even if the agent has committed since", async () => {
    const view = await Watching.of({ a: "1\n" });
    view.repo.git("checkout", "-b", "first");
    view.repo.commit({ a: "2\n" }).git("checkout", "-b", "second");
    await view.report(".git/HEAD");
    assert.deepEqual([view.list, view.state.notice], [["modified a +1 -1"], undefined]);
    await view.git("branch", "--move", "third");
    assert.equal(view.state.notice, undefined);

    await view.git("switch", "main");
    assert.match(view.state.notice!, /branch is now main/);
    await view.git("checkout", "-b", "fourth");
    assert.match(view.state.notice!, /branch is now fourth/);
    await view.git("switch", "third");
    assert.equal(view.state.notice, undefined);
  });

  it("moves to HEAD, and says so, when git has pruned its commit", async () => {
    const view = await Watching.of({ a: "1\n" });
    view.repo.git("commit", "--amend", "--message", "Other");
    view.repo.git("reflog", "expire", "--expire=now", "--all");
    await view.git("prune");
    assert.match(view.state.notice!, /no longer in the repository/);
    assert.deepEqual(
      [view.state.baseline.id, view.state.problem],
      [view.repo.git("rev-parse", "HEAD").trim(), undefined],
    );
    await view.watch.resetBaseline();
    assert.equal(view.state.notice, undefined);
  });

  it("belongs to one working tree", async () => {
    const main = await Watching.of({ a: "1\n" });
    const linked = new Repo(join(tempFolder(), "linked"));
    main.repo.commit({ a: "2\n" }).git("worktree", "add", linked.root);
    const view = await Watching.start(linked, { resume: true });
    assert.deepEqual(view.list, []);

    const stop = view.listenToGit();
    linked.git("switch", "--create", "other", "HEAD~");
    await until(() => view.state.notice).finally(stop);
  });

  it("is shared live with another process, as are the seen marks", async () => {
    const view = await Watching.of({ a: numbered(9), b: "1\n" });
    view.repo.commit({ b: "2\n" });
    await view.write({ a: numbered(9, { 2: "x\n", 5: "y\n" }), b: "2\n" });
    const script = `
      require(${JSON.stringify(join(__dirname, "../../../../src/core/watch/watch.ts"))}).Watch.start(process.argv[1])
        .then(async (watch) => {
          const [file] = watch.state.files;
          await watch.toggleSeen({ file, hunk: file.hunks[1] });
          await watch.resetBaseline();
        })`;

    const stop = view.listenToGit();
    await promisify(execFile)(process.execPath, ["--import=tsx", "-e", script, view.repo.root], { env: view.repo.env });
    await until(() => view.list.length === 1).finally(stop);
    assert.deepEqual([...view.state.seen], [view.file("a").hunks[1].id]);

    // That process never said that it stopped.
    await view.watch.stop();
    assert.deepEqual((await Watching.start(view.repo.commit({ b: "3\n" }))).list, ["modified a +2 -2"]);
  });

  it("starts afresh from a damaged store", async () => {
    const view = await Watching.of({ a: "1\n" });
    view.repo.write({ [pathFrom(view.repo.root, storePath(view.watch.repository))]: '{"version":1,"base', a: "2\n" });
    assert.deepEqual((await Watching.start(view.repo, { resume: true })).list, ["modified a +1 -1"]);
  });

  it("mends a store that is damaged under it, so that the next watcher keeps its baseline", async () => {
    const view = await Watching.of({ a: "1\n" });
    const store = pathFrom(view.repo.root, storePath(view.watch.repository));
    view.repo.commit({ a: "2\n" });
    await view.write({ [store]: "" });
    assert.deepEqual((await Watching.start(view.repo)).list, ["modified a +1 -1"]);
  });

  it("is held by a watcher on another host for a day, and not for ever", async () => {
    const view = await Watching.of({ a: "1\n" });
    view.repo.commit({ a: "2\n" });
    const listAfter = async (hours: number) => {
      const { repository } = view.watch;
      const watchers = [{ id: "x", host: "a container", pid: 1, time: Date.now() - hours * 3_600_000 }];
      await updateStore(repository, readStore(repository)!, () => ({ watchers }));
      return (await Watching.start(view.repo)).list;
    };
    assert.deepEqual([await listAfter(23), await listAfter(25)], [["modified a +1 -1"], []]);
  });

  it("loses no mark to a write at the same time, and keeps only the newest", async () => {
    const { repository } = (await Watching.of({ a: "1\n" })).watch;
    const add = (ids: string[]) =>
      updateStore(repository, readStore(repository)!, ({ seen }) => ({ seen: [...seen, ...ids] }));
    await add(Array.from({ length: 10_000 }, (_, index) => `old${index}`));
    await Promise.all(["a", "b", "c"].map((id) => add([id])));
    const { seen } = readStore(repository)!;
    assert.deepEqual([seen.length, seen[0], seen.slice(-3).sort()], [10_000, "old3", ["a", "b", "c"]]);
  });
});
