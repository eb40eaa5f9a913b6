import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { promisify } from "node:util";
import { resolveScar } from "../../../../src/core/scars/actions/resolve";
import { listScars } from "../../../../src/core/scars/list/list";
import { Live } from "../../../../src/core/watch/live";
import { inHunk } from "../../../../src/core/watch/navigation/position";
import { leaveScar } from "../../../../src/core/watch/scars/leave";
import { MAX_ENTRIES, UndoStore } from "../../../../src/core/watch/undo/store";
import { describeUndone } from "../../../../src/core/watch/wording";
import { Repo } from "../../../support/repo";
import { numbered, until, Watching } from "../watching";

const FOLDER = ".git/kanzaki/watch/undo";

function ask({ watch, position }: Watching): Promise<void> {
  return watch.scar(position, (target) => leaveScar(watch.repository, target, { kind: "ask" }));
}

describe("the undo history", () => {
  it("outlasts the watch, with every byte, in files that only the user can read", async () => {
    const first = await Watching.of({ "a.py": numbered(9), gone: "1\n" });
    const [binary, text] = [Buffer.from([0, 255, 13, 10]), numbered(9, { 5: "x\n" })];
    await first.write({ "a.py": text, gone: null, "new.bin": binary });
    first.watch.select("a.py");
    await ask(first);
    await first.revertAll();
    await first.watch.stop();
    if (process.platform !== "win32") {
      assert.equal(statSync(first.repo.path(`${FOLDER}/2.revert.json`)).mode & 0o077, 0);
    }

    const view = await Watching.start(first.repo);
    while (view.state.canUndo) {
      await view.watch.undo();
    }
    assert.deepEqual(
      [view.bytes("new.bin"), view.repo.read("a.py"), view.file("gone").status],
      [binary, text, "deleted"],
    );
    assert.deepEqual(await listScars(view.watch.repository), []);
  });

  it("opens the files of version 1", async () => {
    const view = await Watching.of({ a: "1\n2\n" });
    view.repo.write({
      [`${FOLDER}/1.revert.json`]:
        '{"version":1,"deed":{"kind":"lines","path":"a","taken":"eAo=","written":"MQoyCg==","span":{"start":2,"count":1}}}',
      [`${FOLDER}/2.revert.json`]:
        '{"version":1,"deed":{"kind":"file","path":"a","taken":{"kind":"file","bytes":"MAoxCjIK","mode":420},"written":"file a6e2b7a040683432de03a18fd8a1939a2fdf82585b364bfc874bdd4095c4cae1"}}',
    });
    await view.watch.undo();
    await view.watch.undo();
    assert.equal(view.repo.read("a"), "0\n1\nx\n");
  });

  it("is one for all watchers, who never undo the same thing twice", async () => {
    const one = await Watching.of({ a: "1\n" });
    const other = await Watching.start(one.repo);
    await one.write({ b: "b\n", c: "c\n" });
    await one.revertAll();
    const undone = await Promise.all([one.watch.undo(), other.watch.undo()]);
    assert.deepEqual(
      [undone.map((entry) => "path" in entry && entry.path).sort(), one.repo.read("b"), one.repo.read("c")],
      [["b", "c"], "b\n", "c\n"],
    );
  });

  it("reverts nothing when it cannot be written", async () => {
    const view = await Watching.of({ a: "1\n" });
    await view.write({ fresh: "work\n", [FOLDER]: "in the way" });
    await assert.rejects(view.watch.revert(view.position), /EEXIST/);
    assert.equal(view.repo.read("fresh"), "work\n");
  });

  (process.platform === "win32" ? it.skip : it)(
    "keeps a file whole when the disk fills up under a revert",
    async () => {
      const long = numbered(20_000);
      const { repo, watch } = await Watching.of({ a: long });
      await watch.stop();
      repo.write({ a: null });
      const script = `(async () => {
      process.on("SIGXFSZ", () => {});
      const watch = await require("./src/core/watch/watch.ts").Watch.start(process.argv[1]);
      await watch.revert(watch.state.position).catch((error) => console.log(error.code, watch.history.isEmpty));
      await watch.stop();
    })()`;
      // A limit on the size of files stands in for the disk's.
      const args = ["-c", 'ulimit -f 50; exec "$@"', "-", process.execPath, "--import=tsx", "-e", script, repo.root];
      const { stdout } = await promisify(execFile)("sh", args, { env: { ...repo.env, TSX_DISABLE_CACHE: "1" } });
      assert.deepEqual([stdout.trim(), readdirSync(repo.root)], ["EFBIG true", [".git"]]);
    },
  );

  it("goes past a damaged file and one that leads outside, and keeps them", async () => {
    const view = await Watching.of({ a: "1\n" });
    await view.write({ fresh: "work\n" });
    await view.revertAll();
    const outside = readFileSync(view.repo.path(`${FOLDER}/1.revert.json`), "utf8").replace("fresh", "../escaped");
    view.repo.write({ [`${FOLDER}/2.revert.json`]: '{"version":1,"de', [`${FOLDER}/3.revert.json`]: outside });
    await assert.rejects(view.watch.undo(), /3.revert.json is damaged/);
    await assert.rejects(view.watch.undo(), /2.revert.json is damaged/);
    await view.watch.undo();
    assert.deepEqual(
      [view.repo.read("fresh"), readdirSync(view.repo.path(FOLDER)).length, existsSync(view.repo.path("../escaped"))],
      ["work\n", 2, false],
    );
  });

  it("drops the scars that were answered, and undoes nothing else for that key", async () => {
    const view = await Watching.of({ "a.py": "1\n" });
    await view.write({ fresh: "work\n" });
    await view.revertAll();
    await view.write({ "a.py": "2\n" });
    await ask(view);
    await view.write({ "b.py": "3\n" });
    await ask(view);
    for (const scar of await listScars(view.watch.repository)) {
      await resolveScar(view.watch.repository, scar);
    }
    await assert.rejects(view.watch.undo(), /no longer open/);
    assert.ok(!existsSync(view.repo.path("fresh")));
    assert.equal(describeUndone(await view.watch.undo()), "Undid the revert in fresh.");
  });

  it("undoes a host's scar in the host's own way", async () => {
    const view = await Watching.of({ a: "1\n" });
    let undone = 0;
    view.watch.remember({ path: "a", id: "1", undo: () => void undone++ });
    await until(() => view.state.canUndo);
    await view.watch.undo();
    assert.deepEqual([undone, view.state.canUndo], [1, false]);
  });

  it("takes back a reset of the baseline, which asks only if unread work would leave the view", async () => {
    const repo = Repo.empty().commit({ a: "1\n" });
    const live = await Live.start(repo.root, { env: repo.env });
    const questions: string[] = [];
    const reset = (answer: boolean) => live.resetBaseline(async (question) => (questions.push(question), answer));
    const paths = () => live.watch.state.files.map(({ path }) => path).join();
    repo.commit({ a: "2\n" }).write({ loose: "1\n" });
    live.report(repo.root);

    assert.deepEqual([await reset(false), paths()], [false, "a,loose"]);
    assert.deepEqual([await reset(true), paths()], [true, "loose"]);
    assert.match(describeUndone(await live.watch.undo()), /^Undid the reset/);
    assert.equal(paths(), "a,loose");

    await live.watch.toggleSeen(inHunk(live.watch.state.files[0]));
    assert.deepEqual([await reset(false), paths()], [true, "loose"]);
    assert.deepEqual(
      questions,
      Array(2).fill("Reset the baseline? Unread work in a is committed, and will leave the view."),
    );
    await live.stop();
  });

  it("is bounded, and no number of scars pushes out a revert", async () => {
    const view = await Watching.of({ a: "1\n" });
    await view.write({ fresh: "work\n" });
    await view.revertAll();
    const store = new UndoStore(view.watch.repository);
    for (let count = 0; count < MAX_ENTRIES + 5; count++) {
      store.push({ kind: "scar", path: "a", id: String(count) });
    }
    assert.deepEqual(
      [store.names().length, ...store.names().slice(0, 2)],
      [MAX_ENTRIES + 1, "1.revert.json", "7.scar.json"],
    );
  });
});
