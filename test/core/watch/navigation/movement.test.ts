import assert from "node:assert/strict";
import { renameSync, statSync } from "node:fs";
import { ACTIONS } from "../../../../src/core/watch/actions";
import type { Step } from "../../../../src/core/watch/navigation/position";
import type { ScarTarget } from "../../../../src/core/watch/scars/target";
import { numbered, until, Watching } from "../watching";

describe("moving in the live view", () => {
  it("goes by hunk across files and by file, and stops at the ends", async () => {
    const view = await Watching.of({ a: numbered(9), b: numbered(9), c: "1\n" });
    await view.write({ a: numbered(9, { 2: "x\n", 6: "y\n" }), b: numbered(9, { 3: "x\n", 9: "" }), c: null });
    const walk = (kind: Step, times: number) =>
      Array.from({ length: times }, () => (view.watch.move(kind), view.place));

    view.watch.select("a");
    assert.deepEqual(walk("nextHunk", 5), ["a:6", "b:3", "b:8", "c:1", "c:1"]);
    assert.deepEqual(walk("previousHunk", 5), ["b:8", "b:3", "a:6", "a:2", "a:2"]);
    assert.deepEqual([...walk("nextFile", 3), ...walk("previousFile", 1)], ["b:3", "c:1", "c:1", "b:3"]);
    view.watch.select("a", 5);
    assert.deepEqual([view.place, ...walk("nextHunk", 1)], ["a:5", "a:6"]);
    view.watch.select("b", 9, "before");
    assert.equal(view.position.hunk, view.file("b").hunks[1]);
  });

  it("follows the newest change within the newest file", async () => {
    const view = await Watching.of({ a: numbered(30), z: numbered(30) });
    await view.write({ a: numbered(30, { 3: "x\n", 25: "y\n" }) });
    await view.write({ a: numbered(30, { 3: "x\n", 12: "new\n", 25: "y\n" }) });
    assert.equal(view.place, "a:12");
    await view.write({ fresh: numbered(20) });
    await view.write({ fresh: numbered(22) });
    assert.equal(view.place, "fresh:21");

    const timeOf = (path: string) => statSync(view.repo.path(path)).ctimeMs;
    view.repo.write({ a: numbered(30, { 1: "x\n" }), z: numbered(30, { 1: "x\n" }) });
    await until(() => view.repo.write({ m: "1\n" }) && timeOf("m") > timeOf("z"));
    await view.report("a", "m", "z");
    assert.equal(view.place, "m:1");
    await view.write({ z: numbered(30, { 1: "x\n" }) });
    assert.equal(view.place, "m:1");
  });

  for (const kind of ["tracked", "untracked"]) {
    it(`finds the news after a slow save was shown step by step, ${kind}`, async () => {
      const view = await Watching.of(kind === "tracked" ? { a: numbered(30) } : { other: "" });
      const edits: Record<number, string> = { 3: "old news\n" };
      await view.write({ a: numbered(30, edits) });
      for (const [line, steps] of [
        [20, [""]],
        [12, ["", "1\n"]],
        [25, [null]],
      ] as const) {
        for (const step of steps) await view.write({ a: step });
        edits[line] = "news\n";
        await view.write({ a: numbered(30, edits) });
        assert.equal(view.place, `a:${line}`);
      }
    });
  }

  it("keeps a paused place through a slow save, and shows the hunk that an undo brings back", async () => {
    const view = await Watching.of({ a: numbered(30) });
    const text = numbered(30, { 3: "x\n", 25: "y\n" });
    await view.write({ a: text, b: text });
    for (const [path, step] of [
      ["b", ""],
      ["b", null],
      ["a", null],
      ["a", ""],
    ] as const) {
      view.watch.select(path, 25);
      for (const content of [step, "1\n", text]) await view.write({ [path]: content });
      assert.equal(view.place, `${path}:25`);
    }

    await view.watch.revert(view.position);
    view.watch.select("b");
    await view.watch.undo();
    assert.equal(view.place, "a:25");
  });

  it("goes back to the change before when a file goes again, and follows a folder to its new name", async () => {
    const view = await Watching.of({ a: numbered(30), "src/b": "1\n", y: "" });
    await view.write({ y: "1\n", a: numbered(30, { 3: "x\n" }) });
    await view.write({ a: numbered(30, { 3: "x\n", 25: "y\n" }) });
    await view.write({ z: "1\n" });
    await view.write({ z: null });
    assert.equal(view.place, "a:25");

    renameSync(view.repo.path("src"), view.repo.path("lib"));
    await view.report("src", "lib");
    assert.equal(view.place, "lib/b:1");
  });

  it("pauses when the user moves, holds on to that code, and resumes at the newest change", async () => {
    const view = await Watching.of({ a: numbered(30) });
    await view.write({ a: numbered(30, { 10: "x\n", 20: "y\n" }) });
    view.watch.select("a", 10);
    assert.equal(view.state.isFollowing, true);
    view.watch.move("nextHunk");
    await view.write({ a: numbered(30, { 1: "p\nq\nr\n", 10: "x\n", 20: "w\ny\n" }) });
    await view.write({ b: "1\n" });
    assert.deepEqual([view.place, view.state.isFollowing], ["a:23", false]);
    view.watch.follow();
    assert.deepEqual([view.place, view.state.isFollowing], ["b:1", true]);

    await view.write({ b: null });
    assert.equal(view.position.file.path, "a");
    await view.write({ a: numbered(30) });
    assert.equal(view.state.position, undefined);
  });

  it("keeps a seen mark through edits elsewhere, and clears it when the hunk changes", async () => {
    const view = await Watching.of({ a: numbered(30) });
    const marks = () => view.file("a").hunks.map(({ id }) => view.state.seen.has(id));
    await view.write({ a: numbered(30, { 10: "10\nsame\n", 20: "20\nsame\n" }) });
    await view.watch.toggleSeen(view.position);
    await view.write({ a: numbered(30, { 1: "p\nq\n", 10: "10\nsame\n", 20: "20\nsame\n" }) });
    assert.deepEqual(marks(), [false, true, false]);
    await view.write({ a: numbered(30, { 10: "10\nother\n" }) });
    assert.deepEqual(marks(), [false]);

    await view.watch.toggleSeen(view.position);
    await view.watch.toggleSeen(view.position);
    assert.deepEqual(marks(), [false]);
  });

  it("gives each action a key of its own", () => {
    const keys = Object.values(ACTIONS).map(({ key }) => key);
    assert.equal(new Set(keys).size, keys.length);
  });
});

describe("a scar from the live view", () => {
  async function targetOf(view: Watching, position = view.position) {
    let target!: ScarTarget;
    await view.watch.scar(position, async (given) => ({ path: (target = given).path, id: "1", undo() {} }));
    return target;
  }

  it("has a place on a pure deletion, at the end of a file, and in a deleted file", async () => {
    const view = await Watching.of({ a: numbered(5), b: numbered(5), c: "1\n" });
    await view.write({ a: numbered(5, { 2: "", 3: "" }) });
    assert.deepEqual(await targetOf(view), { path: "a", line: 2, text: "1\n4\n5\n", deleted: ["2", "3"] });
    await view.write({ b: numbered(4) });
    assert.deepEqual(await targetOf(view), { path: "b", line: 4, text: numbered(4), deleted: ["5"] });
    await view.write({ c: null });
    assert.deepEqual(await targetOf(view), { path: "c", line: 1, text: "", deleted: ["1"] });
  });

  it("lands on its line after that was wrapped in a block, and so does the cursor", async () => {
    const view = await Watching.of({ a: numbered(5) });
    await view.write({ a: numbered(5, { 3: "mine\n" }) });
    view.watch.pause();
    const pressed = view.position;
    view.repo.write({ a: numbered(5, { 3: "if\n  log\n  mine\nend\n" }) });
    assert.equal((await targetOf(view, pressed)).line, 5);
    assert.equal(view.place, "a:5");
  });

  it("lands on the code that the user meant, though the file changed while they typed", async () => {
    const view = await Watching.of({ a: "1\n" });
    await view.write({ b: numbered(9) });
    view.watch.select("b", 5);
    const pressed = view.position;
    view.repo.write({ b: numbered(9, { 1: "x\ny\nz\n" }) });
    assert.equal((await targetOf(view, pressed)).line, 7);
    view.repo.write({ b: null });
    await assert.rejects(targetOf(view, pressed), /no changes any more/);
  });

  it("is shown at once, is not followed, and is undone in turn with reverts", async () => {
    const view = await Watching.of({ a: numbered(9) });
    const edited = numbered(9, { 5: "x\n" });
    await view.write({ a: edited });
    await view.watch.scar(view.position, async ({ path }) => {
      view.repo.write({ a: `# note\n${edited}` });
      return { path, id: "1", undo: () => void view.repo.write({ a: edited }) };
    });
    assert.deepEqual([view.list, view.place], [["modified a +2 -1"], "a:6"]);

    await view.watch.revert(view.position);
    await view.watch.undo();
    assert.equal(view.repo.read("a"), `# note\n${edited}`);
    await view.watch.undo();
    assert.deepEqual([view.list, view.state.canUndo], [["modified a +1 -1"], false]);
    await assert.rejects(view.watch.undo(), /no scar or revert/);
  });
});
