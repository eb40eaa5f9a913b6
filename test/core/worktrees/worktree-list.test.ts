import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { worktreeLabels } from "../../../src/core/worktrees/wording";
import { WorktreeList } from "../../../src/core/worktrees/worktree-list";
import { Repo } from "../../support/repo";
import { leaveScar, Talk } from "../agents/talk";
import { numbered, Watching } from "../watch/watching";

describe("the list of worktrees", () => {
  let list: WorktreeList;
  beforeEach(() => (list = new WorktreeList()));
  afterEach(() => list.stop());

  async function visit(repo: Repo, options = {}): Promise<Watching> {
    const view = await Watching.start(repo, options);
    list.follow(view.watch, () => undefined);
    return view;
  }

  async function rows(): Promise<string[]> {
    await list.refresh();
    return list.summaries.map((it) =>
      [it.isCurrent && "*", it.branch, ...Object.values(worktreeLabels(it))].filter(Boolean).join(" "),
    );
  }

  it("counts each one's unread work, committed or not, as its view then shows it", async () => {
    const main = Repo.empty().commit({ a: numbered(30), "b.json": "{}\n" });
    const home = await visit(main);
    assert.deepEqual([await rows(), await list.neighbour(1)], [[], undefined]);

    const task = main.addWorktree("task").commit({ a: numbered(30, { 2: "two\n", 20: "twenty\n" }) });
    await leaveScar(task.write({ new: "new\n" }), "b.json", 1);
    await home.write({ c: "c\n" });
    main.commit({ c: "c\n" });
    assert.deepEqual(await rows(), ["* main 1 unread", "task 3 unread 1 open scar"]);

    assert.equal(await list.neighbour(-1), task.root);
    await home.watch.stop();
    const there = await visit(task, await list.optionsFor(task.root));
    assert.deepEqual(there.list, ["modified a +2 -2", "added new +1 -0"]);
    await there.watch.toggleSeen(there.position);
    // The main checkout keeps its baseline, so its commit still counts.
    assert.deepEqual(await rows(), ["main 1 unread", "* task 2 unread 1 open scar"]);
  });

  it("shows an agent at work from its prompt until a stop that passes, wherever it edits", async () => {
    const main = Repo.empty().commit({ "b.json": "{}\n" });
    const task = main.addWorktree("task");
    await visit(main);
    const talk = new Talk(main);
    await talk.prompt();
    assert.deepEqual(await rows(), ["* main Claude Code at work", "task"]);

    const edit = { tool_name: "Write", tool_input: { file_path: task.path("b.json") } };
    await talk.send("hook-post-tool", { hook_event_name: "PostToolUse", ...edit });
    await leaveScar(main, "b.json", 1);
    assert.ok((await talk.stop()).reason);
    assert.deepEqual(await rows(), ["* main 1 open scar Claude Code at work", "task Claude Code at work"]);
    await talk.stop();
    assert.deepEqual(await rows(), ["* main 1 open scar", "task"]);
  });

  it("leaves out a deleted worktree, and leads out of one that is removed while it is shown", async () => {
    const main = Repo.empty().commit({ a: "" });
    const [shown, deleted] = [main.addWorktree("shown"), main.addWorktree("deleted")];
    const view = await visit(shown);
    rmSync(deleted.root, { recursive: true });
    assert.deepEqual(await rows(), ["main", "* shown"]);
    main.git("worktree", "remove", shown.root);
    await view.report("");
    assert.match(view.state.problem!, /was removed/);
    assert.deepEqual([await rows(), await list.neighbour(1)], [["main"], main.root]);
  });
});
