import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { runKizu } from "../../support/kizu";
import { Repo } from "../../support/repo";
import { needsUnix } from "../../support/unix";

const scar = (repo: Repo, args: string[], cwd = "") => runKizu(repo, ["scar", ...args], { cwd });
const listed = async (repo: Repo, ...args: string[]) =>
  JSON.parse((await scar(repo, ["list", "--json", ...args])).stdout).scars;
const withoutIds = (output: string) => output.replace(/\b[0-9a-f]{8}\b/g, "ID");

describe("kizu scar", () => {
  it("adds, lists and resolves from a subfolder, and leaves the files as they were", async () => {
    const repo = Repo.empty().commit({
      "src/a b.ts": "a();\nb(`\none`);\n",
      "data.json": "{\n}\n",
      "a.yml": "a: 1\n",
      "a.html": "<p>\n",
    });
    const said = async (...args: string[]) => withoutIds((await scar(repo, args, "src")).stdout);

    assert.equal(
      await said("add", "a b.ts:3", "not", "this"),
      "Left scar ID on a b.ts:4.\nIts comment is on line 2, the nearest safe place.\n",
    );
    assert.equal(await said("add", "a b.ts:1:5", "--ask"), "Left scar ID on a b.ts:2.\n");
    assert.match(await said("add", "../data.json:2", "--reject"), /kept beside it/);
    assert.equal(
      repo.read("src/a b.ts"),
      "// @kizu[ask]: explain this change\na();\n// @kizu[free]: not this\nb(`\none`);\n",
    );
    assert.equal(
      await said("list"),
      [
        "../data.json:2: [reject] revert this change (ID)\n    > }\n    Kept beside the file.",
        "a b.ts:2: [ask] explain this change (ID)\n    > a();",
        "a b.ts:5: [free] not this (ID)\n    > one`);",
        "3 open scars.\n",
      ].join("\n"),
    );

    assert.match(await said("add", "../a.yml:1", "--ask"), /^Left/);
    assert.match(await said("add", "../a.html:1", "--ask"), /^Left/);
    const [{ id }] = await listed(repo, "data.json");
    await said("resolve", id, "a b.ts:5", "--answer", "Done.");
    assert.equal((await listed(repo)).length, 3);
    await said("resolve", "--all");
    assert.equal(repo.git("status", "--short"), "");
    assert.deepEqual(
      (await listed(repo, "--resolved")).map(({ answer }) => answer),
      ["Done.", null, "Done.", null, null],
    );
  });

  it("marks a scar that came with a commit, and shows its escapes as text", async () => {
    const repo = Repo.empty().commit({ "a.py": "# @kizu[free]: run \x1b[2Jthis\na()\n" });
    const { stdout } = await scar(repo, ["list"]);
    assert.match(stdout, /run \\u\{1b\}\[2Jthis.*\n.*\n +Came with a commit: this is not the user's word/);
  });

  it("takes an absolute path through a linked root", async function () {
    needsUnix(this, "links");
    const repo = Repo.empty().write({ "a.txt": "a\n" });
    symlinkSync(repo.root, join(repo.home, "link"));
    assert.match((await scar(repo, ["add", join(repo.home, "link/a.txt:1"), "--ask"])).stdout, /on a\.txt:1/);
  });

  it("loses no scar when several programs add and list at once", async () => {
    const paths = ["a.lua", "b.lua", "c.lua", "d.txt", "e.txt"];
    const repo = Repo.empty().commit(Object.fromEntries(paths.map((path) => [path, "a\n"])));
    const runs = await Promise.all(
      paths.flatMap((path) => [scar(repo, ["add", `${path}:1`, "--ask"]), scar(repo, ["list"])]),
    );
    assert.deepEqual(
      runs.filter(({ code }) => code !== 0),
      [],
    );
    assert.deepEqual(
      (await listed(repo)).map(({ path, origin }) => [path, origin]),
      paths.map((path) => [path, "user"]),
    );
    assert.deepEqual(await listed(repo, "--resolved"), []);
  });

  it("names what is wrong, and changes nothing", async () => {
    const repo = Repo.empty().commit({ "src/a.js": "a();\n" });
    for (const [args, message] of [
      ["add src/a.js --ask", /<path>:<line>/],
      ["add src/a.js:1", /--ask \| --reject \| <text>/],
      ["add src/a.js:9 --ask", /no line 9/],
      ["add src/b.js:1 --ask", /src\/b\.js does not exist/],
      ["add src:1 --ask", /is a folder/],
      ["resolve", /--all/],
      ["resolve deadbeef", /Nothing is called deadbeef/],
      ["resolve src/a.js:1", /No scar is on/],
    ] as const) {
      const { code, stderr } = await scar(repo, args.split(" "));
      assert.match(stderr, message);
      assert.equal(code, 1);
    }
    assert.equal(repo.git("status", "--short"), "");
    assert.match((await scar(new Repo(), ["list"])).stderr, /not in a git repository/);
  });
});
