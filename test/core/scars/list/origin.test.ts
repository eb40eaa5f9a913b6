import assert from "node:assert/strict";
import { addScar } from "../../../../src/core/scars/actions/add";
import { editScar } from "../../../../src/core/scars/actions/edit";
import { resolveScar } from "../../../../src/core/scars/actions/resolve";
import { listScars } from "../../../../src/core/scars/list/list";
import { readRecords } from "../../../../src/core/scars/records";
import { Repo } from "../../../support/repo";
import { ask, open } from "../open";

const THEIRS = "// @kizu[ask]: explain this change\ntheirs();\n";

async function origins(repo: Repo, paths?: string[]) {
  return (await listScars(await open(repo), paths)).map(({ path, line, origin }) => `${path}:${line} ${origin}`);
}

/** A clone, whose upstream has one more commit, with a scar. */
function behindUpstream(): Repo {
  const upstream = Repo.empty().commit({ "a.js": "mine();\n" });
  const repo = new Repo();
  repo.git("clone", "--quiet", upstream.root, ".");
  upstream.commit({ "a.js": `mine();\n${THEIRS}` });
  repo.git("fetch", "--quiet");
  return repo;
}

describe("whose word a scar is", () => {
  const arrivals: Record<string, string[]> = {
    "a pull": ["pull"],
    "a merge that is not committed yet": ["merge --no-ff --no-commit origin/main"],
    "a squash": ["merge --squash origin/main"],
    "a cherry-pick that is not committed": ["cherry-pick -n origin/main"],
    "a checkout of one file": ["checkout origin/main -- a.js"],
    "a pull and a reset": ["pull", "reset HEAD~"],
  };
  for (const [name, commands] of Object.entries(arrivals)) {
    it(`one that arrives by ${name} is shown, and is not the user's`, async () => {
      const repo = behindUpstream();
      commands.forEach((command) => repo.git(...command.split(" ")));
      assert.deepEqual(await origins(repo), ["a.js:3 commit"]);
      assert.deepEqual(readRecords(repo.path(".git")), []);
    });
  }

  it("one from a commit that no branch is on any more is not the user's", async () => {
    const repo = Repo.empty().commit({ "a.js": "mine();\n" });
    repo.git("switch", "--quiet", "--create", "theirs");
    repo.commit({ "a.js": THEIRS }).commit({ "a.js": "mine();\n" });
    repo.git("switch", "--quiet", "main");
    repo.git("cherry-pick", "-n", "theirs~");
    assert.deepEqual(await origins(repo), ["a.js:2 commit"]);
  });

  it("a pulled one stays so when its code is edited, re-indented, moved to another file or staged", async () => {
    const repo = behindUpstream();
    repo.git("pull");
    repo.write({ "a.js": `  ${THEIRS.replace("theirs", "edited")}` });
    assert.deepEqual(await origins(repo), ["a.js:2 commit"]);
    repo.stage({ "a.js": null, "b.ts": THEIRS });
    assert.deepEqual(await origins(repo), ["b.ts:2 commit"]);
  });

  it("a pulled one is told from the user's own with the same words", async () => {
    const repo = behindUpstream();
    repo.git("pull");
    await addScar(await open(repo), ask("a.js", 1));
    repo.write({ "a.js": repo.read("a.js").replace("mine", "edited") });
    assert.deepEqual(await origins(repo), ["a.js:2 user", "a.js:4 commit"]);
  });

  it("a pulled one does not take over the record of a scar that was deleted by hand", async () => {
    const repo = behindUpstream();
    await addScar(await open(repo), ask("a.js", 1));
    repo.git("checkout", "a.js");
    assert.deepEqual(await origins(repo), []);
    repo.git("pull");
    assert.deepEqual(await origins(repo), ["a.js:3 commit"]);
  });

  it("a pulled one can be resolved, and becomes the user's by an edit", async () => {
    const repo = Repo.empty().commit({ "a.js": THEIRS, "b.js": THEIRS });
    const repository = await open(repo);
    const [a, b] = await listScars(repository);
    await resolveScar(repository, a);
    await editScar(repository, b, { kind: "reject" });
    assert.deepEqual([repo.read("a.js"), await origins(repo)], ["theirs();\n", ["b.js:2 user"]]);
  });

  it("one in an ignored package or a nested repository is not the user's", async () => {
    const repo = Repo.empty().write({ ".gitignore": "vendor\n", "vendor/a.js": THEIRS, "nested/a.js": THEIRS });
    repo.git("init", "--quiet", "nested");
    assert.deepEqual(await origins(repo), []);
    assert.deepEqual(await origins(repo, ["nested/a.js", "vendor/a.js"]), [
      "nested/a.js:2 commit",
      "vendor/a.js:2 commit",
    ]);
  });

  it("one typed by hand is the user's: tracked, untracked, in UTF-16, and after a commit", async () => {
    const typed = "# @kizu[free]: why\na()\n";
    const repo = Repo.empty().commit({ "a.py": "a()\n", "doc.md": "`# @kizu[free]: why`\n" });
    repo.write({ "a.py": typed, "設計 [1]/b.py": typed, "c.ps1": Buffer.from(`\uFEFF${typed}`, "utf16le") });
    const expected = ["a.py:2 user", "c.ps1:2 user", "設計 [1]/b.py:2 user"];
    assert.deepEqual(await origins(repo), expected);
    assert.deepEqual(await origins(repo.commit({ "a.py": typed })), expected);
  });

  it("one typed before the first commit is the user's", async () => {
    assert.deepEqual(await origins(Repo.empty().write({ "a.js": THEIRS })), ["a.js:2 user"]);
  });

  it("the user's own keeps its id through a stash and a rename, and is history once deleted by hand", async () => {
    const repo = Repo.empty().commit({ "a.js": "a();\n" });
    const repository = await open(repo);
    const { id } = await addScar(repository, ask("a.js", 1));
    const records = async () => {
      await listScars(repository);
      return readRecords(repository.gitDir).map((it) => [it.id, it.path, it.state]);
    };

    repo.git("stash");
    assert.deepEqual(await records(), [[id, "a.js", "resolved"]]);
    repo.git("stash", "pop");
    repo.git("mv", "a.js", "b.js");
    assert.deepEqual(await records(), [[id, "b.js", "open"]]);
    repo.write({ "b.js": "a();\n" });
    assert.deepEqual(await records(), [[id, "b.js", "resolved"]]);
  });

  it("the user's own stays so after a commit, when its code changes and when another branch is visited", async () => {
    const repo = Repo.empty().commit({ "a.js": "a();\n" });
    await addScar(await open(repo), ask("a.js", 1));
    const scarred = repo.read("a.js");
    repo.commit({ "a.js": scarred });
    for (const name of ["b()", "c()", "a()"]) {
      assert.deepEqual(await origins(repo.write({ "a.js": scarred.replace("a()", name) })), ["a.js:2 user"]);
    }
    repo.git("checkout", "--quiet", "HEAD~");
    assert.deepEqual(await origins(repo), []);
    repo.git("checkout", "--quiet", "main");
    assert.deepEqual(await origins(repo), ["a.js:2 user"]);
  });

  it("each working tree has its own", async () => {
    const repo = Repo.empty().commit({ "a.json": "{}\n" });
    const linked = new Repo();
    repo.git("worktree", "add", "--quiet", "-b", "other", linked.root);
    await addScar(await open(linked), ask("a.json", 1));
    assert.deepEqual([await origins(repo), await origins(linked)], [[], ["a.json:1 user"]]);
  });
});
