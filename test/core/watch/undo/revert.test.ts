import assert from "node:assert/strict";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { MAX_FILE_BYTES } from "../../../../src/core/git/content/read";
import { MAX_SHOWN_BYTES } from "../../../../src/core/watch/changes/load";
import type { UndoRefused } from "../../../../src/core/watch/undo/history";
import { revertQuestion } from "../../../../src/core/watch/wording";
import { Repo, tempFolder } from "../../../support/repo";
import { numbered, Watching } from "../watching";

const onUnix = process.platform === "win32" ? it.skip : it;
const crlf = (text: string) => text.replaceAll("\n", "\r\n");

describe("a revert", () => {
  it("takes back one hunk, and leaves the index alone", async () => {
    const view = await Watching.of({ a: numbered(9) });
    view.repo.stage({ a: numbered(9, { 2: "x\ny\n", 4: "z\n" }) });
    await view.report("a");
    const index = view.bytes(".git/index");
    assert.equal(revertQuestion(view.position), "Revert the hunk at line 2 of a (+2 -1)?");
    await view.watch.revert(view.position);
    assert.deepEqual([view.repo.read("a"), view.place], [numbered(9, { 4: "z\n" }), "a:4"]);
    assert.deepEqual(view.bytes(".git/index"), index);
  });

  for (const autocrlf of ["true", "input"]) {
    for (const [name, ends] of Object.entries({ CRLF: crlf, LF: String })) {
      it(`keeps ${name} line ends under autocrlf=${autocrlf}`, async () => {
        const repo = Repo.empty();
        repo.git("config", "core.autocrlf", autocrlf);
        const original = ends(numbered(5, { 5: "5" }));
        const view = await Watching.start(repo.commit({ a: original }));
        await view.write({ a: ends(numbered(5, { 1: "", 3: "x\n" })) });
        assert.deepEqual([await view.revertAll(), repo.read("a")], [3, original]);
      });
    }
  }

  it("restores a file as a checkout would write it", async () => {
    const attributes = "a eol=crlf\nb working-tree-encoding=UTF-16LE-BOM\n";
    const files = { a: crlf(numbered(3)), b: Buffer.from(`\ufeff${numbered(3)}`, "utf16le") };
    const view = await Watching.of({ ".gitattributes": attributes, ...files });
    await view.write({ a: null, b: Buffer.from(`\ufeff${numbered(3, { 2: "x\n" })}`, "utf16le") });
    assert.deepEqual(view.list, ["deleted a +0 -3", "modified b +1 -1"]);
    await view.revertAll();
    assert.deepEqual({ a: view.repo.read("a"), b: view.bytes("b") }, files);
  });

  it("is refused if the hunk changed while the user was asked, even before its event came", async () => {
    const view = await Watching.of({ a: numbered(9) });
    await view.write({ a: numbered(9, { 5: "x\n" }) });
    const asked = view.position;
    view.repo.write({ a: numbered(9, { 5: "y\n" }) });
    await assert.rejects(view.watch.revert(asked), /has changed since you chose it/);
    assert.equal(view.repo.read("a"), numbered(9, { 5: "y\n" }));

    view.repo.write({ a: numbered(9, { 1: "p\nq\n", 5: "x\n" }) });
    await view.watch.revert(asked);
    assert.equal(view.repo.read("a"), numbered(9, { 1: "p\nq\n" }));
  });

  const writes: Record<string, (repo: Repo, count: number) => unknown> = {
    appends: (repo, count) => appendFileSync(repo.path("a"), `more ${count}\n`),
    "rewrites a line": (repo, count) =>
      count < 3 && repo.write({ a: numbered(40, { 2: "x\n", 40: `more ${count}\n` }) }),
  };
  for (const [name, write] of Object.entries(writes)) {
    it(`goes ahead while an agent ${name} far below`, async () => {
      const view = await Watching.of({ a: numbered(40) });
      await view.write({ a: numbered(40, { 2: "x\n" }) });
      const asked = view.position;
      // Each refresh is followed by a write, so the file is never as the view last saw it.
      let count = 0;
      const stop = view.watch.onChange(() => view.repo.read("a").includes("x") && write(view.repo, ++count));
      write(view.repo, count);
      await view.watch.revert(asked);
      stop();
      const below = name === "appends" ? `40\nmore 0\nmore 1\n` : "more 2\n";
      assert.equal(view.repo.read("a"), numbered(40, { 40: below }));
    });
  }

  it("clears the seen mark, so that the same change is news if it comes back", async () => {
    const view = await Watching.of({ a: "1\n" });
    await view.write({ a: "2\n" });
    await view.watch.toggleSeen(view.position);
    await view.revertAll();
    assert.equal(view.state.seen.size, 0);
  });

  onUnix("restores modes and links, and so does its undo", async () => {
    const repo = Repo.empty().write({ run: "1\n", private: "1\n" });
    chmodSync(repo.path("run"), 0o755);
    symlinkSync("run", repo.path("link"));
    repo.git("add", ".");
    const view = await Watching.start(repo.commit({ a: "1\n" }));
    repo.write({ run: null, link: null, private: "2\n", fresh: "new\n" }).write({ link: "text\n" });
    chmodSync(repo.path("private"), 0o700);
    chmodSync(repo.path("fresh"), 0o766);
    await view.report("");
    const modeOf = (path: string) => statSync(repo.path(path)).mode & 0o777;

    assert.equal(await view.revertAll(), 5);
    assert.deepEqual(
      [repo.git("status", "--short"), readlinkSync(repo.path("link")), modeOf("private")],
      ["", "run", 0o600],
    );
    while (view.state.canUndo) {
      await view.watch.undo();
    }
    assert.deepEqual([repo.read("link"), modeOf("private"), modeOf("fresh")], ["text\n", 0o700, 0o766]);
  });

  onUnix("writes neither through a linked folder nor over what stands in the way", async () => {
    const view = await Watching.of({ "folder/a": "1\n", b: "1\n", ".env": "old\n" });
    const outside = tempFolder();
    rmSync(view.repo.path("folder"), { recursive: true });
    symlinkSync(outside, view.repo.path("folder"));
    view.repo.write({ b: null }).write({ "b/work": "1\n", ".gitignore": ".env\n", ".env": "new\n" });
    await view.git("rm", "--cached", ".env");
    for (const [path, refusal] of Object.entries({ "folder/a": /in its way/, b: /in its way/, ".env": /is on disk/ })) {
      view.watch.select(path);
      await assert.rejects(view.watch.revert(view.position), refusal);
    }
    assert.deepEqual([readdirSync(outside), view.repo.read("b/work"), view.repo.read(".env")], [[], "1\n", "new\n"]);
  });

  it("takes a binary or huge file as a whole, unless it is too large to undo", async () => {
    const view = await Watching.of({ image: Buffer.from([0, 1]) });
    const huge = Buffer.alloc(MAX_SHOWN_BYTES + 1, "x");
    await view.write({ image: Buffer.from([0, 2]) });
    await view.write({ log: huge });
    await view.revertAll();
    assert.deepEqual([view.bytes("image"), existsSync(view.repo.path("log"))], [Buffer.from([0, 1]), false]);
    await view.watch.undo();
    await view.watch.undo();
    assert.ok(view.bytes("log").equals(huge));

    await view.write({ log: Buffer.alloc(MAX_FILE_BYTES + 1) });
    await assert.rejects(view.watch.revert(view.position), /too large to keep for an undo/);
  });
});

describe("the undo of a revert", () => {
  it("keeps newer work elsewhere in the file", async () => {
    const view = await Watching.of({ a: numbered(9) });
    await view.write({ a: numbered(9, { 5: "5\nadded\n" }) });
    await view.revertAll();
    view.repo.write({ a: numbered(9, { 1: "p\nq\n", 9: "" }) });
    await view.watch.undo();
    assert.equal(view.repo.read("a"), numbered(9, { 1: "p\nq\n", 5: "5\nadded\n", 9: "" }));
  });

  /** The baseline, the change that is reverted, the file after newer work, and the file after the undo. */
  const neighbours: Record<string, [string, string, string, string]> = {
    "an edit of the line above": ["a\nb\nc\n", "a\nB\nc\n", "A\nb\nc\n", "A\nB\nc\n"],
    "new lines on both sides": ["a\nb\nc\n", "a\nB\nc\n", "a\nx\nb\ny\nc\n", "a\nx\nB\ny\nc\n"],
    "deletions on both sides": ["a\nb\nc\n", "a\nB\nc\n", "b\n", "B\n"],
    "an edit above a last line with no end": ["a\r\nb", "a\r\nB", "A\r\nb", "A\r\nB"],
    "other lines in the same gap": ["a\n", "a\nx\n", "a\ny\n", "a\nx\ny\n"],
    "the same lines, added again": ["a\n", "a\nx\n", "a\nx\n", "a\nx\n"],
    "the same edit, made again": ["a\nb\n", "a\nB\n", "a\nB\n", "a\nB\n"],
  };
  /** The same, where the undo has to overwrite the newer work. */
  const conflicts: Record<string, [string, string, string | null, string]> = {
    "an edit of the same lines": ["a\nb\nc\nd\n", "a\nB\nc\nd\n", "0\na\nx\ny\nz\nd\n", "0\na\nB\nc\nd\n"],
    "a line that would join a restored one": ["a\n", "a\nx", "a\ny\n", "a\nx"],
    "a line above that lost its end": ["a\n", "a\nx\n", "A", "a\nx\n"],
    "the file's deletion": ["a\nb\n", "a\nB\n", null, "a\nB\n"],
  };

  async function revertedThen(baseline: string, change: string, newer: string | null) {
    const view = await Watching.of({ a: baseline });
    await view.write({ a: change });
    await view.revertAll();
    view.repo.write({ a: newer });
    return view;
  }
  const refusalOf = ({ watch }: Watching) =>
    watch.undo().then(
      () => assert.fail("It was undone."),
      (error: UndoRefused) => error,
    );

  for (const [name, [baseline, change, newer, expected]] of Object.entries(neighbours)) {
    it(`keeps ${name}`, async () => {
      const view = await revertedThen(baseline, change, newer);
      await view.watch.undo();
      assert.equal(view.repo.read("a"), expected);
    });
  }

  for (const [name, [baseline, change, newer, expected]] of Object.entries(conflicts)) {
    it(`overwrites ${name} only when told to, and that can be undone too`, async () => {
      const view = await revertedThen(baseline, change, newer);
      const text = () => (existsSync(view.repo.path("a")) ? view.repo.read("a") : null);
      const overwrite = await refusalOf(view);
      assert.equal(text(), newer);
      await view.watch.undo({ overwrite });
      assert.equal(text(), expected);
      await view.watch.undo();
      assert.equal(text(), newer);
    });
  }

  it("gives the same refusal until it is skipped, and can be tried again", async () => {
    const view = await revertedThen("1\n", "x\n", "1\n");
    await view.write({ fresh: "first\n" });
    assert.equal(revertQuestion(view.position), "Delete the new file fresh?");
    await view.revertAll();

    view.repo.write({ fresh: "second\n" });
    await assert.rejects(view.watch.undo(), /fresh has changed/);
    await assert.rejects(view.watch.undo(), /fresh has changed/);
    assert.deepEqual([view.repo.read("a"), view.repo.read("fresh")], ["1\n", "second\n"]);

    await view.watch.skipUndo(await refusalOf(view));
    await view.watch.undo();
    view.repo.write({ fresh: null });
    await view.watch.undo();
    assert.deepEqual([view.repo.read("a"), view.repo.read("fresh")], ["x\n", "first\n"]);
  });
});
