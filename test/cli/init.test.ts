import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { KANZAKI, kanzaki, run } from "../support/cli";
import { Fault, useModel, type ModelServer } from "../support/model-server";
import { Repo } from "../support/repo";
import { needsUnix } from "../support/unix";

const RULES = "- [ ] @forbid(/BAD/) Nothing bad\n";
const commit = (repo: Repo, args: string[] = [], env = {}) =>
  run(repo, ["git", "commit", "--message", "Try", ...args], { env });

describe("kanzaki init", () => {
  it("writes rules that load, at the root, and overwrites nothing", async () => {
    const repo = Repo.empty().stage({ "src/a.js": "<<<<<<< HEAD\n" });
    await kanzaki(repo, ["init"], { cwd: "src" });
    assert.match((await kanzaki(repo, ["check"])).stdout, /^src\/a\.js:1 +error/);
    assert.equal(repo.read(".kanzaki/.gitignore"), "reviews/\n");

    await kanzaki(repo.write({ ".kanzaki/rules.md": "mine", ".kanzaki/.gitignore": "mine" }), ["init"]);
    assert.deepEqual([repo.read(".kanzaki/rules.md"), repo.read(".kanzaki/.gitignore")], ["mine", "mine"]);
  });
});

describe("kanzaki init --hook", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  async function hooked(repo = Repo.with(RULES, { "a.js": "x\n", "b.js": "x\n" })): Promise<Repo> {
    assert.equal((await kanzaki(repo, ["init", "--hook"])).code, 0);
    return repo;
  }

  it("reviews the index that is being committed, under commit -a and commit <path> too", async () => {
    const repo = (await hooked()).write({ "a.js": "BAD\n", "b.js": "fine\n" });
    assert.match((await commit(repo, ["-a"])).stderr, /a\.js:1 +error/);
    assert.equal((await commit(repo, ["a.js"])).code, 1);

    repo.git("add", "a.js");
    assert.equal((await commit(repo)).code, 1);
    assert.equal((await commit(repo, ["b.js"])).code, 0);
    assert.equal(repo.git("rev-list", "--count", "HEAD"), "2\n");
  });

  it("guards a linked worktree whose path holds a space", async () => {
    const linked = new Repo(new Repo().path("my work"));
    (await hooked()).git("worktree", "add", "--quiet", "--detach", linked.root);
    assert.match((await commit(linked.write({ "a.js": "BAD\n" }), ["-a"])).stderr, /a\.js:1 +error/);
  });

  const existing = {
    shell: "#!/bin/sh\ntouch ran\nexit 0\n",
    node: '#!/usr/bin/env node\nrequire("fs").writeFileSync("ran", "");\n',
  };
  for (const [language, script] of Object.entries(existing)) {
    it(`keeps a ${language} hook that is there, however often it is installed`, async function () {
      needsUnix(this, "file modes");
      const repo = Repo.with(RULES).write({ ".git/hooks/pre-commit": script });
      chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
      const once = (await hooked(repo)).read(".git/hooks/pre-commit");
      assert.equal((await hooked(repo)).read(".git/hooks/pre-commit"), once);

      assert.equal((await commit(repo.stage({ "a.js": "BAD\n" }))).code, 1);
      assert.equal((await commit(repo.stage({ "a.js": "fine\n" }))).code, 0);
      assert.ok(existsSync(repo.path("ran")));
    });
  }

  it("honours core.hooksPath, and writes no path of this machine into a shared hook", async function () {
    needsUnix(this, "links");
    const repo = Repo.with(RULES);
    repo.git("config", "core.hooksPath", "tools/hooks");
    const hook = (await hooked(repo)).read("tools/hooks/pre-commit");
    assert.ok(!hook.includes(KANZAKI) && !hook.includes(process.execPath));

    mkdirSync(repo.path("node_modules/.bin"), { recursive: true });
    symlinkSync(KANZAKI, repo.path("node_modules/.bin/kanzaki"));
    assert.match((await commit(repo.stage({ "a.js": "BAD\n" }))).stderr, /a\.js:1 +error/);
  });

  it("says how to go on when the model cannot be reached, and that works", async () => {
    model.script = () => Fault.status(401);
    const repo = (await hooked(Repo.with("- [ ] Be good\n"))).stage({ "a.js": "x\n" });
    const blocked = await commit(repo, [], model.env);
    assert.equal(blocked.code, 1);
    assert.match(blocked.stderr, /KANZAKI_ALLOW_INCOMPLETE=1 git commit/);
    assert.equal((await commit(repo, [], { ...model.env, KANZAKI_ALLOW_INCOMPLETE: "0" })).code, 1);
    assert.equal((await commit(repo, [], { ...model.env, KANZAKI_ALLOW_INCOMPLETE: "1" })).code, 0);
  });
});
