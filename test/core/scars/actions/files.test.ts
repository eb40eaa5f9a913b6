import assert from "node:assert/strict";
import { chmodSync, linkSync, readFileSync, statSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import iconv from "iconv-lite";
import { addScar, addScarToBuffer } from "../../../../src/core/scars/actions/add";
import { editScar } from "../../../../src/core/scars/actions/edit";
import { resolveScar, resolveScars } from "../../../../src/core/scars/actions/resolve";
import { updateRecords } from "../../../../src/core/scars/files/update-records";
import { listScars } from "../../../../src/core/scars/list/list";
import { readRecords, recordsPath } from "../../../../src/core/scars/records";
import { applyEdit } from "../../../../src/core/text/ranges";
import { filler, Repo, type Files } from "../../../support/repo";
import { needsUnix } from "../../../support/unix";
import { ask, open } from "../open";

const SCAR = "// @kizu[ask]: explain this change";
const JAPANESE = "// 合計の金額を計算して、画面に表示する。\n".repeat(4);

describe("scars in files", () => {
  const encodings: Record<string, (text: string) => Buffer> = {
    "UTF-8": (text) => Buffer.from(text),
    "a BOM and CRLF": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
    "no final newline": (text) => Buffer.from(text.trimEnd()),
    "UTF-16LE": (text) => iconv.encode(text, "utf16le", { addBOM: true }),
    "UTF-16BE": (text) => iconv.encode(text, "utf16be", { addBOM: true }),
    "Shift-JIS": (text) => iconv.encode(text, "shift_jis"),
    "Latin-1": (text) => Buffer.from(text.replaceAll(JAPANESE, "// Le café coûte très cher.\n".repeat(4)), "latin1"),
  };
  for (const [name, encode] of Object.entries(encodings)) {
    it(`keeps every other byte of a file with ${name}`, async () => {
      const original = encode(`${JAPANESE}a();\n`);
      const repo = Repo.empty().write({ "a.js": original });
      const repository = await open(repo);
      const scars = [await addScar(repository, ask("a.js", 5)), await addScar(repository, ask("a.js", 1))];
      assert.deepEqual(readFileSync(repo.path("a.js")), encode(`${SCAR}\n${JAPANESE}${SCAR}\na();\n`));

      for (const scar of scars) {
        await resolveScar(repository, scar);
      }
      assert.deepEqual(readFileSync(repo.path("a.js")), original);
    });
  }

  it("keeps a scar beside a file whose encoding may not hold its text", async () => {
    const original = iconv.encode(`${JAPANESE}a();\n`, "shift_jis");
    const repo = Repo.empty().write({ "a.js": original });
    const scar = await addScar(await open(repo), { path: "a.js", line: 5, kind: "free", text: "なぜ" });
    assert.deepEqual([scar.comment, scar.text, readFileSync(repo.path("a.js"))], [undefined, "なぜ", original]);
  });

  it("keeps the mode, and moves the modification time on even if that is in the future", async function () {
    needsUnix(this, "file modes");
    const repo = Repo.empty().write({ "a.sh": "a\n" });
    chmodSync(repo.path("a.sh"), 0o750);
    utimesSync(repo.path("a.sh"), new Date(), new Date(Date.now() + 60_000));
    const before = statSync(repo.path("a.sh"));
    await addScar(await open(repo), ask("a.sh", 1));
    const after = statSync(repo.path("a.sh"));
    assert.equal(after.mode, before.mode);
    assert.ok(after.mtimeMs >= before.mtimeMs + 1);
  });

  it("keeps a scar beside a file that is read-only, hard-linked, binary or deleted", async () => {
    const files = { "read-only.js": "a\n", "linked.js": "a\n", "binary.js": "a\0\n" };
    const repo = Repo.empty()
      .commit({ ...files, "deleted.js": "a\n" })
      .write({ "deleted.js": null });
    chmodSync(repo.path("read-only.js"), 0o444);
    linkSync(repo.path("linked.js"), `${repo.home}/other.js`);
    const repository = await open(repo);
    for (const path of [...Object.keys(files), "deleted.js"]) {
      await addScar(repository, ask(path, 1));
    }
    assert.deepEqual(
      (await listScars(repository)).map(({ comment }) => comment),
      Array(4).fill(undefined),
    );
    assert.equal(repo.git("status", "--short"), " D deleted.js\n");
  });

  it("never follows a link, or leaves the working tree", async function () {
    needsUnix(this, "links");
    const outside = new Repo().write({ "a.js": `${SCAR}\na();\n` });
    const repo = Repo.empty();
    symlinkSync(outside.path("a.js"), repo.path("link.js"));
    symlinkSync(outside.root, repo.path("folder"));
    const repository = await open(repo);
    for (const path of ["link.js", "folder/a.js", "../a.js", "a/../../a.js", outside.path("a.js"), ".git/config"]) {
      await assert.rejects(addScar(repository, ask(path, 1)), { code: "unsafe-path" }, path);
    }
    assert.deepEqual([await listScars(repository), await listScars(repository, ["link.js", "folder/a.js"])], [[], []]);
  });

  it("refuses when the line is no longer what the user saw, and not for a change far away", async () => {
    const seen = filler(20);
    const repo = Repo.empty().write({ "a.js": `new();\n${seen}` });
    const repository = await open(repo);
    await assert.rejects(addScar(repository, ask("a.js", 5), seen), /changed in the meantime/);
    assert.deepEqual([repo.read("a.js"), readRecords(repository.gitDir)], [`new();\n${seen}`, []]);

    repo.write({ "a.js": `${seen}new();\n` });
    assert.equal((await addScar(repository, ask("a.js", 5), seen)).quote, "const line5 = 5;");
  });

  it("refuses to write over bytes that it has not read", async () => {
    const repo = Repo.empty().write({ "a.js": "newer\n" });
    const file = { path: "a.js", before: Buffer.from("older\n"), after: Buffer.from("x") };
    await assert.rejects(
      updateRecords(await open(repo), (records) => records, [file]),
      /changed/,
    );
    assert.equal(repo.read("a.js"), "newer\n");
  });

  it("resolves the right one of identical scars after the file has changed, and keeps the answer", async () => {
    const repo = Repo.empty().write({ "a.js": "a();\nb();\n" });
    const repository = await open(repo);
    const second = await addScar(repository, ask("a.js", 2));
    const first = await addScar(repository, ask("a.js", 1));
    repo.write({ "a.js": `new();\nnew();\n${repo.read("a.js").replace("b()", "better()")}` });

    await resolveScar(repository, second, { answer: "It is needed." });
    assert.equal(repo.read("a.js"), `new();\nnew();\n${SCAR}\na();\nbetter();\n`);
    assert.deepEqual(
      readRecords(repository.gitDir).map(({ id, state, quote, answer }) => [id, state, quote, answer]),
      [
        [second.id, "resolved", "b();", "It is needed."],
        [first.id, "open", "a();", undefined],
      ],
    );
    await assert.rejects(resolveScar(repository, second), /no longer open/);
  });

  it("undoes an add without a trace", async () => {
    const repo = Repo.empty().write({ "a.js": "a();\n" });
    const repository = await open(repo);
    await resolveScar(repository, await addScar(repository, ask("a.js", 1)), { forget: true });
    assert.deepEqual([repo.read("a.js"), readRecords(repository.gitDir)], ["a();\n", []]);
  });

  it("edits a scar in a file and one beside a file, which keep their ids", async () => {
    const repo = Repo.empty().write({ "a.css": "a {}\n", "b.json": "{}\n" });
    const repository = await open(repo);
    const scars = [await addScar(repository, ask("a.css", 1)), await addScar(repository, ask("b.json", 1))];
    for (const scar of scars) {
      await editScar(repository, scar, { kind: "free", text: "no */\nway" });
    }
    assert.equal(repo.read("a.css"), "/* @kizu[free]: no * / way */\na {}\n");
    assert.deepEqual(
      (await listScars(repository)).map(({ id, kind, text }) => [id, kind, text]),
      [
        [scars[0].id, "free", "no * / way"],
        [scars[1].id, "free", "no */ way"],
      ],
    );
  });

  it("remembers the line of a scar whose comment stands elsewhere", async () => {
    const repo = Repo.empty().write({ "a.js": "a(`\none\ntwo\n`);\n" });
    const repository = await open(repo);
    await addScar(repository, ask("a.js", 3));
    repo.write({ "a.js": repo.read("a.js").replace("one", "zero\none") });
    const [{ line, comment, quote }] = await listScars(repository);
    assert.deepEqual([comment.line, line, quote], [1, 5, "two"]);
  });

  it("follows the line of a scar beside a file as it moves and is rewritten", async () => {
    const rows = (...names: string[]) =>
      `[\n${names.map((name) => `{\n"name": "${name}",\n"on": true\n},\n`).join("")}]\n`;
    const repo = Repo.empty().write({ "a.json": rows("a", "b", "c") });
    const repository = await open(repo);
    await addScar(repository, ask("a.json", 8));
    const lineAfter = async (text: string) => (repo.write({ "a.json": text }), (await listScars(repository))[0].line);

    assert.equal(await lineAfter(rows("x", "a", "b", "c")), 12);
    assert.equal(await lineAfter(""), 12);
    assert.equal(await lineAfter(rows("b", "c").replace("true", "false")), 4);
    assert.equal(await lineAfter(rows("y", "b", "c")), 8);
  });

  it("follows a scar beside a file through a rename, and never to an older file that reads the same", async () => {
    const json = '{\n"a (1)": 1,\n"b": 2,\n"c": 3\n}\n';
    const repo = Repo.empty().commit({ "a.json": json, "twin.json": json });
    const repository = await open(repo);
    const { id } = await addScar(repository, ask("a.json", 3));
    const listed = async (files: Files) =>
      (repo.write(files), await listScars(repository)).map((it) => `${it.id} ${it.path}:${it.line}`);

    assert.deepEqual(await listed({ "a.json": null }), [`${id} a.json:3`]);
    assert.deepEqual(await listed({ "new/b.json": `\n${json.replace("3", "4")}` }), [`${id} new/b.json:4`]);
    repo.git("add", "--all");
    repo.git("mv", "new", "newer");
    assert.deepEqual(await listed({}), [`${id} newer/b.json:4`]);
  });

  it("resolves many at once as it would one by one, also where they touch", async () => {
    const block = "/* @kizu[ask]: why */";
    const repo = Repo.empty().write({
      "a.js": `${SCAR}\n${SCAR}\na(); ${block} ${block}\n${block} ${block}\nb();\n${SCAR}\n${SCAR}`,
      "b.js": iconv.encode(`${JAPANESE}${SCAR}\na();\n${JAPANESE}${SCAR}\nb();\n`, "shift_jis"),
    });
    const repository = await open(repo);
    await resolveScars(repository, await listScars(repository));
    assert.equal(repo.read("a.js"), "a();\nb();");
    assert.deepEqual(readFileSync(repo.path("b.js")), iconv.encode(`${JAPANESE}a();\n${JAPANESE}b();\n`, "shift_jis"));
  });

  it("resolves scars of one file side by side", async () => {
    const repo = Repo.empty().write({ "a.js": filler(4).replace(/^const/gm, `${SCAR}\nconst`) });
    const repository = await open(repo);
    await Promise.all((await listScars(repository)).map((scar) => resolveScar(repository, scar, { answer: "Done." })));
    assert.equal(repo.read("a.js"), filler(4));
    assert.deepEqual(
      readRecords(repository.gitDir).map(({ answer }) => answer),
      Array(4).fill("Done."),
    );
  });

  it("keeps the scar of a file that has grown too large to search", async () => {
    const repo = Repo.empty().write({ "a.js": "a();\n" });
    const repository = await open(repo);
    const { id } = await addScar(repository, ask("a.js", 1));
    truncateSync(repo.path("a.js"), 20_000_001);
    assert.deepEqual(
      (await listScars(repository, ["a.js"])).map((it) => [it.id, it.line]),
      [[id, 2]],
    );
  });

  it("waits for a scar in an unsaved buffer to be saved", async () => {
    const repo = Repo.empty().commit({ "a.js": "a();\n" });
    const repository = await open(repo);
    const buffer = "typed();\na();\n";
    const { scar, edit } = await addScarToBuffer(repository, ask("a.js", 2), buffer);
    assert.deepEqual([await listScars(repository), repo.read("a.js")], [[], "a();\n"]);

    repo.write({ "a.js": applyEdit(buffer, edit) });
    assert.deepEqual(await listScars(repository), [scar]);
  });

  it("stores nothing of a secret file or a private key", async () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${"hunter2A".repeat(8)}\n-----END PRIVATE KEY-----\n`;
    const repo = Repo.empty().write({
      ".env": "A=hunter2\n",
      "a.txt": key,
      ".gitattributes": "*.yml filter=git-crypt\n",
      "left.yml": "a: hunter2\n",
      "typed.yml": "# @kizu[ask]: why\na: hunter2\n",
    });
    const repository = await open(repo);
    await addScar(repository, ask(".env", 1));
    await addScar(repository, ask("a.txt", 2));
    await addScar(repository, ask("left.yml", 1));
    assert.equal((await listScars(repository)).length, 4);
    assert.doesNotMatch(JSON.stringify([await listScars(repository), readRecords(repository.gitDir)]), /hunter2/);
  });
});

describe("the records of scars", () => {
  it("are private, and keep every open scar but only the latest history", async () => {
    const repo = Repo.empty().write({ "a.txt": "a\n" });
    const repository = await open(repo);
    const { id } = await addScar(repository, ask("a.txt", 1));
    await updateRecords(repository, ([record]) => [
      record,
      ...Array.from({ length: 600 }, (_, n) => ({
        ...record,
        id: `${n}`,
        state: "resolved" as const,
        resolvedAt: new Date(n).toISOString(),
      })),
    ]);
    const ids = readRecords(repository.gitDir).map((record) => record.id);
    assert.deepEqual([ids.length, ids[0], ids[1]], [501, id, "100"]);
    assert.ok(process.platform === "win32" || (statSync(recordsPath(repository.gitDir)).mode & 0o077) === 0);
  });

  it("open as version 1 wrote them", async () => {
    const scar = { id: "0a1b2c3d", path: "a.txt", kind: "free", text: "why", state: "open", place: "beside" };
    const anchor = { line: 1, lines: ["", "", "", "b", "", "", ""], isUnique: true };
    const json = JSON.stringify({ version: 1, scars: [{ ...scar, anchor, createdAt: "2026-01-01T00:00:00.000Z" }] });
    const repo = Repo.empty().write({ "a.txt": "a\nb\n", ".git/kanzaki/scars.json": json });
    assert.deepEqual(
      (await listScars(await open(repo))).map(({ id, line }) => [id, line]),
      [["0a1b2c3d", 2]],
    );
  });

  it("keep their scar when their text has the directive that follows it", async () => {
    const repo = Repo.empty().write({ "a.py": "import os  # @kizu[ask]: why  # noqa: F401\n" });
    const repository = await open(repo);
    const [{ id }] = await listScars(repository);
    await updateRecords(repository, ([record]) => [{ ...record, text: "why  # noqa: F401" }]);
    await resolveScar(repository, { id, path: "a.py" });
    assert.equal(repo.read("a.py"), "import os  # noqa: F401\n");
  });

  it("are never written over when damaged or newer", async () => {
    for (const json of ['{"version":2,"scars":[]}', '{"version":1,"scars":[{}]}', "{"]) {
      const repo = Repo.empty().write({ "a.js": "a\n", ".git/kanzaki/scars.json": json });
      await assert.rejects(addScar(await open(repo), ask("a.js", 1)), /scars\.json is damaged or from a newer/);
      assert.deepEqual([repo.read("a.js"), repo.read(".git/kanzaki/scars.json")], ["a\n", json]);
    }
  });
});
