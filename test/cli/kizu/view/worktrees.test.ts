import assert from "node:assert/strict";
import { Repo } from "../../../support/repo";
import { KIZU, useTmux } from "../../../support/tmux";

describe("kizu with worktrees", () => {
  const open = useTmux();

  it("shows a branch's whole work, and switches with one key", async () => {
    const main = Repo.empty().commit({ "a.py": "one\n" });
    const task = main.addWorktree("task").commit({ "a.py": "two\n" });
    const tmux = open(task, { command: [...KIZU, "--base", "main"] });
    await tmux.shows(/ 1 +main/, /▸2 +task +1 unread/, /▸M a.py/, /since main \(\w+\)/);
    tmux.press("a");
    await tmux.shows(/▸2 +task +1 unread +1 open scar/);

    tmux.press("t");
    await tmux.shows(/▸1 +main/, /No changes yet/);
    main.write({ "b.py": "new\n" });
    await tmux.shows(/▸1 +main +1 unread/, /▸A b.py/);
    tmux.press("2", "R");
    await tmux.shows(/Unread work in a.py is committed/);
    tmux.press("y");
    await tmux.shows(/▸2 +task/, /M a.py +✓ \+1 -0/);
    tmux.press("B", "Enter");
    await tmux.shows(/M a.py +\+2 -1/, /The baseline is now main/);
    assert.equal(main.read("a.py"), "one\n");
  });
});
