import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addScar } from "../../../../src/core/scars/actions/add";
import { resolveScar } from "../../../../src/core/scars/actions/resolve";
import { scarsInBuffer } from "../../../../src/core/scars/list/buffer";
import { ScarCatalog } from "../../../../src/core/scars/list/catalog";
import { listScars } from "../../../../src/core/scars/list/list";
import { lineNow } from "../../../../src/extension/scars/line-now";
import { Repo, tempFolder } from "../../../support/repo";
import { ask, open } from "../open";

const ASK = "# @kizu[ask]: explain this change\n";

describe("a catalog of scars", () => {
  it("runs no git for ordinary writes, the user's own scars, or an ignored file that it has met", async () => {
    const repo = Repo.empty().commit({ ".gitignore": "dist\n", "a.py": "x = 1\n", "b.py": "y = 1\n" });
    const trace = join(tempFolder(), "trace");
    const repository = await open(repo);
    repository.git.env.GIT_TRACE = trace;
    const catalog = new ScarCatalog(repository);
    await catalog.update([]);
    repo.write({ "dist/a.py": `${ASK}x = 1\n` });
    assert.deepEqual((await catalog.update(["dist", "dist/a.py", ".git/index"])).open, []);
    assert.match(readFileSync(trace, "utf8"), /ls-files/);

    writeFileSync(trace, "");
    await addScar(repository, ask("a.py", 1));
    assert.equal((await catalog.update([])).open[0].line, 2);
    repo.write({ "a.py": `w = 0\n${repo.read("a.py")}`, "b.py": "y = 2\n" });
    const { open: scars } = await catalog.update(["a.py", "b.py", "dist/a.py"]);

    assert.deepEqual(
      scars.map(({ path, line }) => [path, line]),
      [["a.py", 3]],
    );
    assert.equal(readFileSync(trace, "utf8"), "");
  });

  it("has an answer on its line as numbered without the comment", async () => {
    const repository = await open(Repo.empty().commit({ "a.py": "x = 1\ny = 2\n" }));
    await resolveScar(repository, await addScar(repository, ask("a.py", 2)), { answer: "Because." });
    const [{ answer, line }] = (await new ScarCatalog(repository).update([])).answered;
    assert.deepEqual([answer, line], ["Because.", 2]);
  });

  it("recovers once damaged records are gone", async () => {
    const repo = Repo.empty().commit({ "a.py": `${ASK}x = 1\n` });
    const catalog = new ScarCatalog(await open(repo));
    await catalog.update([]);
    repo.write({ ".git/kanzaki/scars.json": "{" });
    await assert.rejects(catalog.update([]), /damaged/);
    repo.write({ ".git/kanzaki/scars.json": '{"version":1,"scars":[]}' });
    assert.equal((await catalog.update([])).open.length, 1);
  });
});

describe("scars in a buffer", () => {
  it("keep their ids when a twin with the same words is typed above", async () => {
    const repo = Repo.empty().commit({ "a.py": `x = 1\n${ASK}y = 2\n` });
    const repository = await open(repo);
    const known = await listScars(repository);
    const scars = await scarsInBuffer(repository, "a.py", `\n${ASK}${repo.read("a.py")}`, known);
    assert.deepEqual(
      scars.map(({ id, line, origin }) => [id === known[0].id, line, origin]),
      [
        [false, 3, "user"],
        [true, 5, "commit"],
      ],
    );
  });
});

describe("a line that was pointed at", () => {
  it("is found after lines were added, and a removed one at what took its place", async () => {
    const text = "a\nb\nc\nd\n";
    const lines = await Promise.all([1, 2, 3, 4].map((line) => lineNow({ text, line }, "new\r\na\r\nd\r\n")));
    assert.deepEqual(lines, [2, 3, 3, 3]);
  });

  it("is found in a notebook by its cell", async () => {
    const cells = [{ source: ["x = 1\n", 'print("x")'] }, { source: ["y = 2\n", 'print("x")'] }];
    const notebook = JSON.stringify({ cells }, null, 1);
    const line = await lineNow({ text: 'y = 2\nprint("x")', line: 2, isCell: true }, notebook);
    assert.match(notebook.split("\n")[line - 2], /y = 2/);
  });
});
