import assert from "node:assert/strict";
import { utimesSync, watch as watchFolder } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { Repo, type Files } from "../../../support/repo";
import { manyFiles, until, Watching } from "../watching";

/** Over many turns of the event loop, as a watcher would. */
async function reportInBursts(view: Watching, files: Files): Promise<void> {
  for (const [index, path] of Object.keys(files).entries()) {
    view.watch.report(view.repo.path(path));
    await (index % 20 === 0 ? setImmediate() : undefined);
  }
}

describe("the cost of watching", () => {
  it("is one process for a write, and one more the first time that a file is seen", async () => {
    const view = await Watching.of({ a: "1\n", b: "1\n" });
    await view.write({ a: "2\n", b: "2\n" });
    assert.deepEqual(view.takeCommands(), ["cat-file", "diff-index"]);

    const other = view.file("b");
    view.repo.write({ b: "not reported\n" });
    await view.write({ a: "3\n" });
    assert.deepEqual(view.takeCommands(), ["diff-index"]);
    assert.equal(view.file("b"), other);

    await view.write({ new: "1\n" });
    assert.deepEqual(view.takeCommands(), ["diff-index", "status"]);
    view.repo.write({ new: "1\n2\n" });
    await view.report("new.tmp", "new");
    assert.deepEqual(view.takeCommands(), ["diff-index"]);
    assert.equal(view.list.at(-1), "added new +2 -0");
  });

  it("is no process for keys, git's own housekeeping or a file known to be ignored, and no timer at rest", async () => {
    const view = await Watching.of({ ".gitignore": "*.log\n" });
    const timers = () =>
      process.getActiveResourcesInfo().filter((name) => /Timeout|Immediate|Process/.test(name)).length;
    const atStart = timers();
    await view.write({ a: "1\n", "x.log": "1\n" });
    view.takeCommands();

    view.watch.move("nextHunk");
    await view.watch.toggleSeen(view.position);
    let draws = 0;
    view.watch.onChange(() => draws++);
    await view.report("x.log", ".git/index.lock", ".git/objects/ab/cdef", ".git/kanzaki/watch/state.json");
    await until(() => timers() <= atStart);
    assert.deepEqual(view.takeCommands(), []);
    await view.report("a", ".git/index");
    assert.equal(draws, 0);
  });

  it("is one refresh for 20,000 writes to a new ignored folder", async () => {
    const view = await Watching.of({ ".gitignore": "out/\n" });
    view.repo.write({ "out/0/0.js": "1\n" });
    await reportInBursts(
      view,
      manyFiles(20_000, (index) => `out/${index % 100}/${index}.js`),
    );
    await view.watch.catchUp();
    assert.deepEqual([view.takeCommands(), view.list], [["diff-index", "status"], []]);
  });

  it("is a few refreshes for a checkout of 2,000 files", async () => {
    const files = (content: string) => manyFiles(2000, (index) => `${index % 50}/${index}`, content);
    const repo = Repo.empty().write(files("1\n"));
    repo.git("add", ".");
    const view = await Watching.start(repo.commit({ a: "1\n" }));
    repo.write(files("2\n"));
    await reportInBursts(view, files("2\n"));
    await until(() => view.state.totals.added === 2000);
    const commands = view.takeCommands();
    assert.ok(commands.length <= 20, `${commands.length} processes`);
  });

  it("does not starve the view under a stream of writes", async () => {
    const view = await Watching.of({ a: "1\n" });
    const shown = new Set<string>();
    view.watch.onChange(({ files }) => shown.add(files[0]?.after));
    let count = 0;
    await until(() => {
      view.watch.report(view.repo.write({ a: `${++count}\n` }).path("a"));
      return shown.size >= 5;
    });
    await until(() => view.file("a")?.after === `${count}\n`);
  });

  it("never includes index.lock", async () => {
    const view = await Watching.of({ a: "1\n", touched: "1\n" });
    const names = new Set<string | null>();
    const watcher = watchFolder(view.repo.path(".git"), (_, name) => names.add(name));
    // Git would like to record the new time in the index.
    utimesSync(view.repo.path("touched"), 1, 1);
    await view.write({ a: "2\n" });
    await view.report("");
    await view.revertAll();
    await view.watch.undo();
    await view.watch.resetBaseline();
    view.repo.write({ ".git/done": "" });
    await until(() => names.has("done")).finally(() => watcher.close());
    assert.ok(!names.has("index.lock") && !names.has("index"));
  });
});
