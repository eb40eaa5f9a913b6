import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { scarTarget } from "../../../../src/core/watch/scars/target";
import { noteOn, revertQuestion } from "../../../../src/core/watch/wording";
import { manyFiles, numbered, Watching } from "../watching";

describe("a renamed file in the live view", () => {
  const edited = numbered(150, { 70: "changed\n" });

  it("is one file with its hunks, whether git moved it or not, and through a commit", async () => {
    const view = await Watching.of({ old: numbered(150) });
    await view.git("mv", "old", "new");
    assert.deepEqual([view.list, noteOn(view.file("new"))], [["renamed new +0 -0"], "Renamed from old."]);
    await view.write({ new: edited });
    assert.deepEqual([view.list, view.place], [["renamed new +1 -1"], "new:70"]);
    await view.git("commit", "--all", "--message", "Move");
    assert.deepEqual(view.list, ["renamed new +1 -1"]);

    await view.write({ new: null });
    await view.write({ "deep/other": edited });
    assert.deepEqual(view.list, ["renamed deep/other +1 -1"]);
    await view.write({ old: numbered(150) });
    assert.deepEqual(view.list, ["added deep/other +150 -0"]);
  });

  it("is paired with the file most like it, and never with an unlike or empty one", async () => {
    const [image, otherImage] = [Buffer.from([0, 1]), Buffer.from([0, 2])];
    const view = await Watching.of({ a: numbered(150), b: "one\ntwo\n", c: "", d: image });
    await view.write({ a: null, b: null, c: null, d: null });
    await view.write({ e: numbered(120), f: edited, g: "one\nthree\n", h: "", i: otherImage, j: image });
    const renames = view.state.files.flatMap(({ path, oldPath }) => (oldPath ? `${oldPath} ${path}` : []));
    assert.deepEqual(renames, ["a f", "d j"]);
  });

  it("is found for each file of a large folder that moved and was edited", async () => {
    const view = await Watching.of(manyFiles(60, (index) => `src/${index}`, numbered(150)));
    renameSync(view.repo.path("src"), view.repo.path("lib"));
    view.repo.write(manyFiles(60, (index) => `lib/${index}`, edited));
    await view.report("src", "lib");
    assert.ok(view.state.files.every(({ path, oldPath }) => oldPath === path.replace("lib", "src")));
  });

  it("keeps a paused view on its line", async () => {
    const view = await Watching.of({ m: numbered(150), n: "1\n" });
    await view.write({ m: edited, n: "2\n" });
    view.watch.select("m", 72);
    await view.git("mv", "m", "z");
    assert.equal(view.place, "z:72");
  });

  it("has its hunks reverted, then its move, and each is undone", async () => {
    const view = await Watching.of({ "src/old": numbered(150) });
    await view.git("mv", "src", "lib");
    await view.write({ "lib/old": edited });
    await view.watch.revert(view.position);
    assert.equal(revertQuestion(view.position), "Move lib/old back to src/old?");
    await view.watch.revert(view.position);
    assert.deepEqual([view.list, view.repo.read("src/old")], [[], numbered(150)]);

    await view.write({ "lib/old": "newer work\n" });
    await assert.rejects(view.watch.undo(), /in its way/);
    await view.write({ "lib/old": null });
    await view.watch.undo();
    await view.watch.undo();
    assert.deepEqual([view.list, view.repo.read("lib/old")], [["renamed lib/old +1 -1"], edited]);
  });

  it("does not quote the removed lines of a file that was secret under its old name", async () => {
    const view = await Watching.of({ ".env": numbered(20) });
    await view.write({ ".env": null, notes: numbered(20, { 5: "" }) });
    assert.deepEqual((await scarTarget(view.watch.repository, view.position)).deleted, [""]);
  });
});
