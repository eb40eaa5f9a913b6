import assert from "node:assert/strict";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { contributes } from "../../../package.json";
import { listScars } from "../../../src/core/scars/list/list";
import { ACTIONS } from "../../../src/core/watch/actions";
import { Live } from "../../../src/core/watch/live";
import { scarsIn } from "../../../src/core/watch/scars/marks";
import { unreadLabel } from "../../../src/core/watch/wording";
import { editAsAgent } from "../../support/agent-edit";
import { Repo, tempFolder, type Files } from "../../support/repo";
import { numbered } from "./watching";

describe("the live view's two modes", () => {
  let repo: Repo;
  let live: Live;

  async function start(committed: Files, written: Files = {}): Promise<void> {
    repo = Repo.empty().commit(committed).write(written);
    live = await Live.start(repo.root, { env: repo.env });
  }

  async function edit(path: string, content: string): Promise<void> {
    await editAsAgent(repo, path, content);
    live.report(join(live.stream.folder, readdirSync(live.stream.folder).at(-1)!));
  }

  async function place(): Promise<string> {
    const { operation, position } = (await live.pointed())!;
    return `${live.stream.state.operations.indexOf(operation!)} ${position.file.path}:${position.line}`;
  }

  afterEach(() => live?.stop());

  it("goes to each unread hunk and finding in turn, around the end and out of the stream", async () => {
    const edited = numbered(30, { 5: "five\n", 20: "twenty\nmore\n" });
    await start({ a: numbered(30), b: numbered(30) }, { a: edited, b: edited });
    const next = async (lines: number[] = []) => {
      const isFound = await live.seekUnread(({ path }) => (path === "a" ? lines : []));
      return isFound && `${live.shown!.position.file.path}:${live.shown!.position.line}`;
    };
    await live.select("a", 20);
    await live.watch.toggleSeen(live.shown!.position);
    await live.toggleStream();

    for (const expected of ["a:21", "b:5", "b:20", "a:5", "a:21"]) assert.equal(await next([21, 5]), expected);
    assert.equal(unreadLabel(live.watch.state), "3 unread");
    for (const expected of ["b:5", "b:20", "a:5"]) {
      assert.equal(await next(), expected);
      await live.watch.toggleSeen(live.shown!.position);
    }
    assert.deepEqual([await next(), unreadLabel(live.watch.state)], [false, "all seen"]);
  });

  it("has each action's key in the editor's manifest", () => {
    const spellings: Record<string, string> = { R: "shift+r", B: "shift+b", T: "shift+t", "?": "shift+/" };
    for (const [action, { key }] of Object.entries(ACTIONS)) {
      const binding = contributes.keybindings.find(({ command }) => command === `kanzaki.live.${action}`);
      assert.equal(binding?.key, spellings[key] ?? key);
    }
  });

  it("names removed lines in a scar, and undoes it without a trace", async () => {
    await start({ "a.py": "a = 1\ncheck(a)\nb = 2\n" }, { "a.py": "a = 1\nb = 2\n" });
    await live.scar(live.shown!, { kind: "ask" });
    assert.equal(
      repo.read("a.py"),
      "a = 1\n# @kizu[ask]: explain this change (the line removed here: check(a))\nb = 2\n",
    );

    await live.watch.undo();
    assert.equal(repo.read("a.py"), "a = 1\nb = 2\n");
    assert.deepEqual(await listScars(live.watch.repository), []);
  });

  for (const path of [".env", "vault.txt"]) {
    it(`does not quote a secret that was removed from ${path}`, async () => {
      const attributes = { ".gitattributes": "vault.txt filter=git-crypt\n" };
      await start({ ...attributes, [path]: "A=1\nTOKEN=hunter2\nB=2\n" }, { [path]: "A=1\nB=2\n" });
      await live.scar(live.shown!, { kind: "ask" });
      const [scar] = await listScars(live.watch.repository);
      assert.equal(scar.text, "explain this change (the line removed here)");
    });
  }

  it("marks a scar that is kept beside its file", async () => {
    await start({ "a.json": "[\n1\n]\n" }, { "a.json": "[\n2\n]\n" });
    await live.scar(live.shown!, { kind: "free", text: "why?" });
    assert.deepEqual(await scarsIn(live.watch.repository, live.shown!), [
      { kind: "free", text: "why?", line: 2, isBeside: true },
    ]);
  });

  for (const [where, path, after] of [
    ["a changed line", "a.py", "1\ntwo\n3\n"],
    ["a deletion", "a.py", "1\n3\n"],
    ["a file that can have no comment", "a.json", "1\ntwo\n3\n"],
  ]) {
    it(`leaves one scar for a key that is pressed twice on ${where}`, async () => {
      await start({ [path]: numbered(3) }, { [path]: after });
      const shown = live.shown!;
      await live.scar(shown, { kind: "ask" });
      await assert.rejects(live.scar(shown, { kind: "ask" }), /has this scar already/);
      await assert.rejects(live.scar(live.shown!, { kind: "ask" }), /has this scar already/);
      await live.scar(live.shown!, { kind: "reject" });
      assert.equal((await listScars(live.watch.repository)).length, 2);
    });
  }

  it("returns to a bookmark, though lines have come above it, and to one in the stream", async () => {
    await start({ "a.py": numbered(30) }, { "a.py": numbered(30, { 5: "x\n", 20: "y\n" }) });
    const reload = async () => {
      const bookmark = JSON.parse(JSON.stringify(live.bookmark));
      await live.stop();
      live = await Live.start(repo.root, { env: repo.env, resume: true });
      await live.returnTo(bookmark);
    };
    assert.equal(live.bookmark, undefined);
    await live.move("nextHunk");
    await editAsAgent(repo, "a.py", numbered(30, { 5: "x\nx\n", 20: "y\n" }));
    await editAsAgent(repo, "b.py", "1\n");
    await reload();
    assert.deepEqual([await place(), live.isFollowing], ["-1 a.py:21", false]);

    await live.toggleStream();
    await live.move("previousFile");
    await reload();
    assert.deepEqual([await place(), live.isFollowing], ["0 a.py:6", false]);
  });

  it("holds still during a question, and then catches up", async () => {
    await start({ "a.py": "1\n" }, { "a.py": "2\n" });
    await live.whilePaused(async () => {
      live.report(repo.write({ "b.py": "1\n" }).path("b.py"));
      await live.watch.catchUp();
      assert.equal(live.shown!.position.file.path, "a.py");
    });
    assert.equal(live.shown!.position.file.path, "b.py");
  });

  it("hears of an operation by another spelling of the repository's path", async () => {
    await start({ "a.py": "1\n" });
    const link = join(tempFolder(), "link");
    symlinkSync(repo.root, link, "junction");
    await live.toggleStream();
    await editAsAgent(repo, "a.py", "2\n");
    live.report(join(link, ".git/kanzaki/edits", readdirSync(live.stream.folder)[0]));
    assert.equal(await place(), "0 a.py:1");
  });

  it("follows operations, moves through them, and points at where their code is now", async () => {
    await start({ "a.py": numbered(9) });
    await live.toggleStream();
    await edit("a.py", numbered(9, { 2: "two\n", 8: "eight\n" }));
    assert.equal(await place(), "0 a.py:2");
    await edit("a.py", numbered(9, { 1: "zero\n1\n", 2: "two\n", 8: "eight\n" }));
    assert.equal(await place(), "1 a.py:1");

    void live.move("previousHunk");
    assert.equal(await place(), "0 a.py:8");
    await edit("b.py", "1\n");
    assert.equal(await place(), "0 a.py:8");

    await live.scar(live.shown!, { kind: "reject" });
    assert.match(repo.read("a.py"), /^7\n# @kizu\[reject\]: revert this change\neight$/m);
    assert.deepEqual(await scarsIn(live.watch.repository, live.shown!), [
      { kind: "reject", text: "revert this change", line: 8, isBeside: true },
    ]);
    await assert.rejects(
      live.revert(live.shown!, async () => true),
      /not reverted here/,
    );

    await live.follow();
    assert.equal(await place(), "2 b.py:1");
  });
});
