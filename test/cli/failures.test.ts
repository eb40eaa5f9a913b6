import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KANZAKI, kanzaki, run } from "../support/cli";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo, tempFolder } from "../support/repo";

const RULES = "- [ ] @forbid(/BAD/) Nothing bad\n";
const OWN_HOOK = `#!/usr/bin/env node\n${"// The user's own.\n".repeat(200)}`;
const HOOKS = ".git/hooks";

const withFinding = () => Repo.with(RULES, { ".kanzaki/.gitignore": "reviews/\n" }).stage({ "a.js": "BAD\n" });
const idIn = (stdout: string) => /\[(\w{8})\]/.exec(stdout)![1];
const loginFolder = (repo: Repo) => join(repo.home, ".config", "kanzaki");
const savedKey = (repo: Repo) => JSON.parse(readFileSync(join(loginFolder(repo), "credentials.json"), "utf8")).apiKey;
const login = ["login", "-p", "openai"];

describe("a command that is killed while it writes", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  async function killAt(write: number, repo: Repo, args: string[], { input = "", env = {} } = {}) {
    const command = [process.execPath, "--require", join(__dirname, "../support/die-while-writing.cjs"), KANZAKI];
    const { code } = await run(repo, [...command, ...args], { input, env: { ...env, DIE_AT_WRITE: String(write) } });
    assert.notEqual(code, 0);
    // The next command would wait some seconds for these to go stale.
    for (const lock of [repo.path(".git/kanzaki/hook.lock"), join(loginFolder(repo), "credentials.json.lock")]) {
      rmSync(lock, { recursive: true, force: true });
    }
  }

  it("keeps the earlier login, and leaves no part of a key after a logout", async () => {
    const repo = Repo.empty();
    await kanzaki(repo, login, { input: "old" });
    await killAt(1, repo, login, { input: "new" });
    assert.equal(savedKey(repo), "old");
    await kanzaki(repo, ["logout"]);
    assert.deepEqual(readdirSync(loginFolder(repo)), []);
  });

  it("leaves no half of a rules file for the next init to keep", async () => {
    const [repo, whole] = [Repo.empty(), Repo.empty()];
    await killAt(1, repo, ["init"]);
    await Promise.all([repo, whole].map((it) => kanzaki(it, ["init"])));
    assert.equal(repo.read(".kanzaki/rules.md"), whole.read(".kanzaki/rules.md"));
    assert.deepEqual(readdirSync(repo.path(".kanzaki")).sort(), [".gitignore", "rules.md"]);
  });

  it("still runs the user's hook once it is installed again", async () => {
    const repo = withFinding().write({ [`${HOOKS}/pre-commit`]: OWN_HOOK });
    // The user's hook has been moved by then, and ours is not yet in its place.
    await killAt(4, repo, ["init", "--hook"]);
    assert.ok(!readdirSync(repo.path(HOOKS)).includes("pre-commit"));
    await kanzaki(repo, ["init", "--hook"]);
    assert.equal(repo.read(`${HOOKS}/pre-commit.before-kanzaki`), OWN_HOOK);
    assert.match(repo.read(`${HOOKS}/pre-commit`), /kanzaki: end[^]*pre-commit\.before-kanzaki/);
  });

  it("asks again for a verdict that was cut off in the cache, and then keeps it", async () => {
    const repo = Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": "oops\n" });
    await killAt(1, repo, ["check"], { env: model.env });
    assert.match((await kanzaki(repo, ["check"], { env: model.env })).stdout, /Failed: 1 error.* 1 request/);
    assert.match((await kanzaki(repo, ["check"], { env: model.env })).stdout, /Failed: 1 error.* 0 requests/);
  });
});

describe("a disk that fills up in the middle of a write", () => {
  before(function () {
    if (process.platform === "win32") this.skip();
  });

  it("leaves the user's hook as it was, and says what to do", async () => {
    const own = OWN_HOOK.replace("/usr/bin/env node", "/bin/sh");
    const repo = withFinding().write({ [`${HOOKS}/pre-commit`]: own });
    chmodSync(repo.path(`${HOOKS}/pre-commit`), 0o755);
    const limited = ["sh", "-c", 'ulimit -f 1 && exec "$@"', "-", process.execPath, KANZAKI];
    const { code, stderr } = await run(repo, [...limited, "init", "--hook"]);
    assert.equal(repo.read(`${HOOKS}/pre-commit`), own);
    assert.match(stderr, /^error: There is no room to write .*pre-commit\. Free some disk space, and try again\.\n$/);
    assert.equal(code, 1);
  });
});

describe("several commands at once", () => {
  it("lose no hook, feedback file or finding id of one another's", async () => {
    const repo = withFinding().write({ [`${HOOKS}/pre-commit`]: OWN_HOOK, "b.js": "BAD b\n", "c.js": "BAD c\n" });
    const install = () => kanzaki(repo, ["init", "--hook"]);
    const paths = ["a.js", "b.js", "c.js"];
    const [reviews, installs] = await Promise.all([
      Promise.all(paths.map((path) => kanzaki(repo, ["check", "--files", path]))),
      Promise.all([install(), install()]),
    ]);

    assert.deepEqual(
      installs.map(({ code }) => code),
      [0, 0],
    );
    assert.equal(repo.read(`${HOOKS}/pre-commit.before-kanzaki`), OWN_HOOK);
    reviews.forEach(({ stdout }, index) =>
      assert.ok(repo.read(/\.kanzaki\/reviews\/\S+/.exec(stdout)![0]).includes(`\`${paths[index]}:1\``)),
    );
    await kanzaki(repo, ["dismiss", ...reviews.map(({ stdout }) => idIn(stdout)), "--reason", "Fine"]);
    assert.equal(readdirSync(repo.path(".kanzaki/dismissals")).length, 3);
  });
});

describe("a damaged repository", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("is reviewed when nothing can be stored, with a note for each loss", async () => {
    const repo = Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": "oops\n" });
    repo.write({ ".git/kanzaki": "", ".kanzaki/reviews": "" });
    const { stdout, code } = await kanzaki(repo, ["check"], { env: model.env });
    assert.match(stdout, /Verdicts were not cached.*\n.*feedback file was not written: A file stands where/);
    assert.equal(code, 1);
  });

  it("is refused while its ignore list holds a merge conflict", async () => {
    const repo = withFinding().write({ ".kanzaki/ignore": "<<<<<<< HEAD\r\na.js\r\n=======\r\n>>>>>>> main\r\n" });
    assert.match((await kanzaki(repo, ["check"])).stderr, /\.kanzaki\/ignore holds the markers of a merge conflict/);
  });

  it("is refused with a git that does not know what it is asked", async function () {
    if (process.platform === "win32") this.skip();
    // Git 2.14 answers so.
    const folder = tempFolder();
    const answers = "/repo\\n/repo/.git\\n.git\\n--show-object-format\\n";
    writeFileSync(join(folder, "git"), `#!/bin/sh\nprintf '${answers}'\n`, { mode: 0o755 });
    const { stderr } = await kanzaki(withFinding(), ["check"], { env: { PATH: folder } });
    assert.equal(stderr, "error: This git is too old. Install version 2.25 or later.\n");
  });
});
