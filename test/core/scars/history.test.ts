import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { readHistory } from "../../../src/core/learn/history";
import { saveTyped } from "../../../src/core/learn/saved-complaints";
import type { Checklist } from "../../../src/core/rules";
import { addScar, listScars, readProjectRecords, resolveScar } from "../../../src/core/scars";
import { Repo } from "../../support/repo";
import { open } from "./open";

const FILES = { "a.js": "a();\n", "b.json": "{}\n" };

async function leave(repo: Repo, path: string, text: string) {
  return addScar(await open(repo), { path, line: 1, kind: "free", text });
}

async function history(repo: Repo) {
  return readProjectRecords(await open(repo)).map(({ text, state, worktree }) => `${text}: ${state} in ${worktree}`);
}

describe("the scars of several worktrees", () => {
  it("are one history, which outlasts a removed worktree", async () => {
    const main = Repo.empty().commit(FILES);
    const [one, two] = [main.addWorktree("one"), main.addWorktree("two")];
    await leave(main, "b.json", "first");
    await resolveScar(await open(one), await leave(one, "a.js", "second"), { answer: "Done." });
    await leave(one, "b.json", "third");
    assert.deepEqual(await history(two), ["first: open in undefined", "second: resolved in one", "third: open in one"]);

    main.git("worktree", "remove", one.root);
    assert.deepEqual((await history(two)).slice(1), ["second: resolved in one", "third: resolved in one"]);
  });

  it("do not come back, or get lost, in a new worktree of the same name", async () => {
    const main = Repo.empty().commit(FILES);
    const old = main.addWorktree("task");
    await leave(old, "b.json", "old");
    main.git("worktree", "remove", old.root);

    const fresh = main.addWorktree("task");
    assert.deepEqual(await listScars(await open(fresh)), []);
    await leave(fresh, "b.json", "new");
    main.git("worktree", "remove", fresh.root);
    assert.deepEqual(await history(main), ["old: resolved in task", "new: resolved in task"]);
  });

  it("count once after a copy of the repository has changed its file times", async () => {
    const main = Repo.empty().commit(FILES);
    await leave(main.addWorktree("task"), "b.json", "only");
    utimesSync(main.path(".git/worktrees/task/commondir"), 1, 1);
    await listScars(await open(main));
    assert.deepEqual(await history(main), ["only: open in task"]);
  });

  it("all reach learn, with the complaints that were typed there", async () => {
    const main = Repo.empty().commit(FILES);
    const [kept, removed] = [main.addWorktree("kept"), main.addWorktree("removed")];
    await leave(kept, "a.js", "Name it");
    await leave(removed, "b.json", "Sort it");
    await saveTyped(await open(removed), ["Test it"]);
    main.git("worktree", "remove", removed.root);
    const occurrences = await readHistory(await open(main), { rules: [] } as unknown as Checklist);
    assert.deepEqual(
      occurrences.map(({ text }) => text),
      ["Test it", "Sort it", "Name it"],
    );
  });
});
