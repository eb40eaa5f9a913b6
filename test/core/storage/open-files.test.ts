import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, linkSync, closeSync, openSync, readdirSync, renameSync, writeSync } from "node:fs";
import { addScar } from "../../../src/core/scars/actions/add";
import { editScar } from "../../../src/core/scars/actions/edit";
import { resolveScar } from "../../../src/core/scars/actions/resolve";
import { listScars } from "../../../src/core/scars/list/list";
import { writeJournal } from "../../../src/core/storage/journal";
import { replaceBetweenAppends } from "../../../src/core/scars/files/replace-between-appends";
import { keepingLateWrites, writeUserFile } from "../../../src/core/storage/user-file";
import { BeingWritten, writersByLsof } from "../../../src/core/storage/writers";
import { Repo } from "../../support/repo";
import { ask, open } from "../scars/open";
import { numbered, until, Watching } from "../watch/watching";

const SCAR = "// @kizu[ask]: explain this change\n";

(process.platform === "win32" ? describe.skip : describe)("a file that another program has open", () => {
  const descriptors: number[] = [];
  afterEach(() => descriptors.splice(0).forEach(closeSync));

  /** Returns what writes through the descriptor. */
  function hold(path: string, flags: "a" | "w" | "r") {
    const descriptor = openSync(path, flags);
    descriptors.push(descriptor);
    return (text: string) => writeSync(descriptor, text);
  }

  it("keeps what is appended after a scar is added, reworded and resolved", async () => {
    const repo = Repo.empty().write({ "a.js": "a();\n" });
    const repository = await open(repo);
    const write = hold(repo.path("a.js"), "a");
    const scar = await addScar(repository, ask("a.js", 1));
    write("b();\n");
    assert.equal(repo.read("a.js"), `${SCAR}a();\nb();\n`);
    await editScar(repository, scar, { kind: "ask", text: "explain this change in full" });
    write("c();\n");
    await resolveScar(repository, scar);
    write("d();\n");
    assert.equal(repo.read("a.js"), "a();\nb();\nc();\nd();\n");
  });

  it("keeps what is appended after a revert and its undo", async () => {
    const view = await Watching.of({ a: numbered(9) });
    await view.write({ a: numbered(9, { 2: "longer\n" }) });
    const write = hold(view.repo.path("a"), "a");
    await view.watch.revert(view.position);
    write("10\n");
    assert.equal(view.repo.read("a"), numbered(10));
    await view.watch.undo();
    write("11\n");
    assert.equal(view.repo.read("a"), numbered(11, { 2: "longer\n" }));
  });

  it("gets scars while lines stream in, and keeps every line in its order", async () => {
    const repo = Repo.empty().write({ "a.sh": "" });
    const repository = await open(repo);
    const stream = `const fs = require("fs"), file = fs.openSync("a.sh", "a");
      for (let line = 1; !fs.existsSync("stop"); line++) {
        fs.writeSync(file, line + "\\n");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }`;
    const writer = spawn(process.execPath, ["-e", stream], { cwd: repo.root });
    try {
      await until(() => repo.read("a.sh") !== "");
      for (let count = 0; count < 8; count++) {
        await addScar(repository, ask("a.sh", 1));
      }
    } finally {
      repo.write({ stop: "" });
      await once(writer, "exit");
    }
    const scars = "# @kizu[ask]: explain this change\n".repeat(8);
    assert.equal(repo.read("a.sh"), scars + numbered(repo.read("a.sh").split("\n").length - 9));
  });

  it("is left alone while its writer has an offset of its own, and a scar is kept beside it", async () => {
    const view = await Watching.of({ "a.js": "a();\n" });
    const { repo } = view;
    const repository = await open(repo);
    const write = hold(repo.path("a.js"), "w");
    write(`${SCAR}b();\n`);
    await view.report("a.js");
    await assert.rejects(resolveScar(repository, (await listScars(repository))[0]), BeingWritten);
    await assert.rejects(view.watch.revert(view.position), BeingWritten);
    assert.equal((await addScar(repository, ask("a.js", 2))).comment, undefined);
    write("c();\n");
    assert.deepEqual([repo.read("a.js"), view.state.canUndo], [`${SCAR}b();\nc();\n`, false]);
  });

  it("is neither deleted nor replaced as a whole, unless it is only being read", async () => {
    const view = await Watching.of({ read: "1\n" });
    await view.write({ log: "1\n" });
    const write = hold(view.repo.path("log"), "a");
    hold(view.repo.path("read"), "r");
    await assert.rejects(view.watch.revert(view.position), BeingWritten);
    assert.throws(() => writeUserFile(view.repo.path("log"), "new\n"), BeingWritten);
    writeUserFile(view.repo.path("read"), "new\n");
    write("2\n");
    assert.deepEqual([view.repo.read("log"), view.repo.read("read")], ["1\n2\n", "new\n"]);
  });

  it("keeps what was written to it in the instant before it was replaced", async () => {
    const repo = Repo.empty();
    for (const [flag, expected] of Object.entries({ a: [true, "new\nlate\n"], w: [false, "late\n"] })) {
      repo.write({ a: "old\n", draft: "new\n" });
      const isReplaced = await keepingLateWrites(repo.path("a"), Buffer.from("old\n"), () => {
        appendFileSync(repo.path("a"), "late\n", { flag });
        renameSync(repo.path("draft"), repo.path("a"));
      });
      assert.deepEqual([isReplaced, repo.read("a")], expected);
    }
  });

  it("is put back if it goes on growing after it was replaced between two appends", async () => {
    const repo = Repo.empty().write({ a: "long\n", ".git/kanzaki/other": "" });
    const checkout = { root: repo.root, gitDir: repo.path(".git") };
    // Writing through a second name stands in for a writer that keeps the file open, and that we cannot see.
    linkSync(repo.path("a"), repo.path("hidden"));

    const replacing = replaceBetweenAppends(checkout, {
      path: "a",
      before: Buffer.from("long\n"),
      after: Buffer.from("s\n"),
    });
    appendFileSync(repo.path("hidden"), "late\n");

    await assert.rejects(replacing, /Another program is writing/);
    assert.equal(repo.read("a"), "long\nlate\n");
  });

  it("has its earlier content kept, and says so once, if it was rewritten after an interrupted edit", async () => {
    const repo = Repo.empty().write({ a: "rewritten\n" });
    writeJournal(repo.path(".git"), {
      path: repo.path("a"),
      before: Buffer.from("old\n"),
      after: Buffer.from("newer\n"),
    });
    await assert.rejects(open(repo), /was interrupted/);
    await open(repo);
    const [copy] = readdirSync(repo.path(".git/kanzaki/interrupted"));
    assert.deepEqual([repo.read("a"), repo.read(`.git/kanzaki/interrupted/${copy}`)], ["rewritten\n", "old\n"]);
  });

  it("has its writers named by lsof, for systems without /proc", function () {
    if (spawnSync("lsof", ["-v"]).error) {
      this.skip();
    }
    const path = Repo.empty().path("a");
    (["a", "w", "r"] as const).forEach((flags) => hold(path, flags));
    assert.deepEqual(writersByLsof(path).sort(), ["appends", "seeks"]);
  });
});
