import assert from "node:assert/strict";
import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { loadFiles, MAX_SHOWN_BYTES } from "../../../../src/core/watch/changes/load";
import { Watch } from "../../../../src/core/watch/watch";
import { noteOn } from "../../../../src/core/watch/wording";
import { Repo, tempFolder } from "../../../support/repo";
import { nestedRepo, numbered, Watching } from "../watching";

const onUnix = process.platform === "win32" ? it.skip : it;
const onLinux = process.platform === "linux" ? it : it.skip;

describe("the live view's list", () => {
  it("has each changed file with its counts, hunks and texts, and no ignored one", async () => {
    const view = await Watching.of({ ".gitignore": "*.log\n", a: numbered(9), gone: "1\n2\n", touched: "1\n" });
    const a = numbered(9, { 2: "two\nmore\n", 7: "" });
    await view.write({ a, gone: null, touched: "1\n", "設計/メモ b/[x]*.md": "new\n", "x.log": "1\n", empty: "" });

    assert.deepEqual(view.list, [
      "modified a +2 -2",
      "added empty +0 -0",
      "deleted gone +0 -2",
      "added 設計/メモ b/[x]*.md +1 -0",
    ]);
    assert.deepEqual(view.state.totals, { added: 3, removed: 4 });
    assert.deepEqual([view.file("a").before, view.file("a").after], [numbered(9), a]);
    assert.deepEqual(
      view.file("a").hunks.map(({ before, after }) => [before.start, before.count, after.start, after.count]),
      [
        [2, 1, 2, 2],
        [7, 1, 8, 0],
      ],
    );
    assert.deepEqual([noteOn(view.file("a")), noteOn(view.file("empty"))], [undefined, "This file is empty."]);
  });

  it("follows a folder that was moved, from its own two events", async () => {
    const view = await Watching.of({ "old/a": "1\n", older: "1\n" });
    await view.write({ older: "2\n" });
    renameSync(view.repo.path("old"), view.repo.path("new"));
    await view.report("old", "new");
    assert.deepEqual(view.list, ["renamed new/a +0 -0", "modified older +1 -1"]);
  });

  it("obeys a changed ignore rule, and names the folders that need no watcher", async () => {
    const view = await Watching.of({ ".gitignore": "out/\nvendor/\n*.log\n", "vendor/kept": "1\n" });
    await view.write({ "out/deep/a": "1\n", "logs/a.log": "1\n", "vendor/junk": "1\n" });
    assert.deepEqual(view.state.ignoredFolders, ["out"]);
    const ignored = ["out", "out/x/y", ".git", "logs", "vendor", ""].map((path) =>
      view.watch.isIgnored(view.repo.path(path)),
    );
    assert.deepEqual(ignored, [true, true, true, false, false, false]);

    await view.write({ "logs/notes": "1\n", "vendor/kept": "2\n" });
    assert.deepEqual(view.list, ["added logs/notes +1 -0", "modified vendor/kept +1 -1"]);
    await view.write({ ".gitignore": "vendor/\n", "logs/.gitignore": "*\n" });
    assert.deepEqual(view.list, ["modified .gitignore +0 -2", "added out/deep/a +1 -0", "modified vendor/kept +1 -1"]);
    await view.write({ "logs/.gitignore": null, ".git/info/exclude": "out\n*.log\n" });
    assert.deepEqual(view.list, ["modified .gitignore +0 -2", "added logs/notes +1 -0", "modified vendor/kept +1 -1"]);
  });

  it("compares a file that left the index with what is on disk", async () => {
    const view = await Watching.of({ a: numbered(3), b: Buffer.from([0, 1]) });
    await view.git("rm", "--cached", "a", "b");
    assert.deepEqual(view.list, []);
    await view.write({ a: numbered(4) });
    assert.deepEqual(view.list, ["modified a +1 -0"]);
  });

  it("says what a binary or huge file is, and notices when it changes again", async () => {
    const huge = "x".repeat(MAX_SHOWN_BYTES + 1);
    const view = await Watching.of({ image: Buffer.from([0, 1]), shrunk: huge });
    await view.write({ image: Buffer.from([0, 2]), log: huge, shrunk: "1\n" });
    assert.deepEqual(
      view.state.files.map(({ kind, after }) => kind + after),
      ["binary", "oversized", "oversized"],
    );

    const ids = () => ["image", "log"].map((path) => view.file(path).hunks[0].id);
    const earlier = ids();
    await view.write({ image: Buffer.from([0, 3]), log: `${huge}x` });
    assert.equal(new Set([...earlier, ...ids()]).size, 4);
  });

  it("still lists the files that it has no room left to hold", async () => {
    const view = await Watching.of({ a: "1\n" });
    await view.write({ b: "12345\n", c: "12345\n" });
    const entries = view.state.files.map(({ sides }) => sides.entry);
    const files = await loadFiles(view.watch.repository, entries, new Map(), 10);
    assert.deepEqual(
      files.map(({ kind }) => kind),
      ["text", "oversized"],
    );
  });

  for (const encoding of ["shift_jis", "utf16le", "utf16be"]) {
    it(`reads and reverts ${encoding}`, async () => {
      const text = (word: string) => `これは日本語の文章です。上の行。\r\n${word}\r\nそして最後の行になります。`;
      const encode = (word: string) => iconv.encode(text(word), encoding, { addBOM: true });
      const view = await Watching.of({ a: encode("古い表示"), ".gitattributes": "a encoding=Shift_JIS\n" });
      await view.write({ a: encode("新しい表示") });
      assert.deepEqual([view.list, view.place], [["modified a +1 -1"], "a:2"]);
      assert.deepEqual([view.file("a").before, view.file("a").after], [text("古い表示"), text("新しい表示")]);
      await view.revertAll();
      assert.deepEqual(view.bytes("a"), encode("古い表示"));
    });
  }

  onUnix("shows a link's target by name, and never reads through one", async () => {
    const outside = tempFolder();
    writeFileSync(join(outside, "a"), "private\n");
    const view = await Watching.of({ "folder/a": "1\n", file: "1\n" });
    rmSync(view.repo.path("folder"), { recursive: true });
    rmSync(view.repo.path("file"));
    symlinkSync(outside, view.repo.path("folder"));
    symlinkSync(join(outside, "a"), view.repo.path("file"));
    await view.report("folder/a", "file");
    assert.deepEqual(
      view.state.files.map(({ path, kind, after }) => [path, kind, after]),
      [
        ["file", "symlink", join(outside, "a")],
        ["folder", "symlink", outside],
        ["folder/a", "text", ""],
      ],
    );
  });

  onUnix("lists a change of mode alone", async () => {
    const view = await Watching.of({ run: "1\n" });
    chmodSync(view.repo.path("run"), 0o755);
    await view.report("run");
    assert.deepEqual(view.list, ["modified run +0 -0"]);
    assert.equal(noteOn(view.file("run")), "Its mode changed from 100644 to 100755.");
  });

  onLinux("lists a file whose name is not UTF-8 as one that cannot be read", async () => {
    const view = await Watching.of({ a: "1\n" });
    writeFileSync(Buffer.from(view.repo.path("caf\xe9"), "latin1"), "1\n");
    await view.report("caf\uFFFD");
    assert.equal(view.file("caf\uFFFD").kind, "unreadable");
  });

  it("lists a repository inside this one as one entry", async () => {
    const repo = Repo.empty();
    const submodule = nestedRepo(repo, "sub");
    repo.git("add", "sub");
    const view = await Watching.start(repo.commit({ a: "1\n" }));
    submodule.commit({ inner: "2\n" });
    nestedRepo(repo, "clone");
    await view.report("sub/inner", "clone/inner");
    assert.deepEqual(view.list, ["added clone +0 -0", "modified sub +0 -0"]);
    assert.deepEqual(new Set(view.state.files.map(({ kind }) => kind)), new Set(["submodule"]));
    await assert.rejects(view.watch.revert(view.position), /repository of its own/);
  });

  for (const path of ["inner", "new"]) {
    it(`lists a submodule while it holds work in its ${path} file`, async () => {
      const repo = Repo.empty();
      const submodule = nestedRepo(repo, "sub");
      repo.git("add", "sub");
      const view = await Watching.start(repo.commit({ a: "1\n" }));
      await view.write({ [`sub/${path}`]: "2\n" });
      assert.deepEqual(view.list, ["modified sub +0 -0"]);
      submodule.git("stash", "--include-untracked");
      await view.report(`sub/${path}`);
      assert.deepEqual(view.list, []);
    });
  }

  it("keeps working through a merge conflict, whatever the user's diff settings", async () => {
    const repo = Repo.empty().commit({ a: "1\n" });
    repo.git("branch", "side");
    repo.commit({ a: "main\n" }).git("switch", "side");
    repo.commit({ a: "side\n" }).write({
      ".git/config": `${repo.read(".git/config")}[diff]\nnoprefix=true\n[color]\nui=always\n[status]\nshowUntrackedFiles=no\n`,
    });
    const view = await Watching.start(repo);
    assert.throws(() => repo.git("merge", "main"));
    await view.write({ b: "1\n" });
    await view.report("a");
    assert.deepEqual(view.list, ["modified a +4 -0", "added b +1 -0"]);
  });

  onUnix("starts in a subfolder, and takes paths by way of a linked root", async () => {
    const repo = Repo.empty().commit({ "src/a": "1\n" });
    const link = join(tempFolder(), "link");
    symlinkSync(repo.root, link);
    const watch = await Watch.start(join(link, "src"), { env: repo.env });
    repo.write({ b: "1\n" });
    watch.report(join(link, "b"));
    await watch.catchUp();
    assert.equal(watch.state.position?.file.path, "b");
  });

  it("says why it is out of date while git fails, and then makes up for what it missed", async () => {
    const view = await Watching.of({ a: "1\n" });
    const index = view.bytes(".git/index");
    view.repo.write({ ".git/index": "damaged" });
    await view.write({ a: "22\n" });
    assert.match(view.state.problem!, /index/);
    view.repo.write({ ".git/index": index });
    await view.write({ b: "1\n" });
    assert.deepEqual([view.list, view.state.problem], [["modified a +1 -1", "added b +1 -0"], undefined]);
  });

  it("refuses a folder that is in no repository", async () => {
    const repo = new Repo();
    mkdirSync(repo.path("plain"));
    await assert.rejects(Watch.start(repo.path("plain"), { env: repo.env }), /Run git init/);
  });
});
