import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readEdits } from "../../../src/core/edit-log/log";
import { listScars } from "../../../src/core/scars/list/list";
import { leaveScar, Talk } from "../../core/agents/talk";
import { open } from "../../core/scars/open";
import { run } from "../../support/cli";
import { DIST, kizu, runKizu } from "../../support/kizu";
import { filler, Repo, tempFolder } from "../../support/repo";

const SETTINGS = ".claude/settings.local.json";
const QUERY = "SELECT 1;\n".repeat(2000);
const STOP = JSON.stringify({ hook_event_name: "Stop" });

/** Runs the command on a copy of `original` again and again, and kills it one write later each time. */
async function killAtEachWrite(
  original: Repo,
  args: string[],
  check: (repo: Repo) => unknown,
  { input, script }: { input?: string; script?: string } = {},
) {
  const node = [process.execPath, "--require", join(__dirname, "kill-at.cjs")];
  const command = [...(script ? ["sh", "-c", script, "-"] : []), ...node, join(DIST, "kizu.js"), ...args];
  for (let write = 1; ; write++) {
    const repo = new Repo();
    cpSync(original.root, repo.root, { recursive: true });
    const { code, stderr } = await run(repo, command, { env: { KILL_AT: `${write}` }, input });
    // They would be taken over after some seconds.
    for (const lock of ["scars.json.lock", "journal.json.lock"]) {
      rmSync(repo.path(`.git/kanzaki/${lock}`), { recursive: true, force: true });
    }
    await check(repo);
    if (code === 0) {
      assert.ok(write > 2);
      return;
    }
    assert.match(stderr, /^(.*Killed.*\n)?$/);
  }
}

describe("kizu, when it is killed", () => {
  it("leaves a file with its scar or without, and the listing agrees", async () => {
    const repo = Repo.empty().commit({ "a.sql": QUERY });
    const scarred = `-- @kizu[ask]: explain this change\n${QUERY}`;
    const check = async (copy: Repo) => {
      const origins = (await listScars(await open(copy))).map(({ origin }) => origin);
      assert.deepEqual([copy.read("a.sql"), origins], origins.length > 0 ? [scarred, ["user"]] : [QUERY, []]);
      assert.equal(copy.git("ls-files", "--others"), "");
    };
    await killAtEachWrite(repo, ["scar", "add", "a.sql:1", "--ask"], check);
    await leaveScar(repo, "a.sql", 1);
    await killAtEachWrite(repo, ["scar", "resolve", "--all"], check);
  });

  it("has the next command mend a file that was edited in place, and keep what was appended since", async function () {
    if (process.platform === "win32") {
      this.skip();
    }
    const repo = Repo.empty().commit({ "a.sql": QUERY });
    const script = 'exec 3>>a.sql; "$@"; code=$?; echo "SELECT 1;" >&3; exit $code';
    const check = async (copy: Repo) => {
      const scars = (await listScars(await open(copy))).filter(({ comment }) => comment);
      assert.equal(copy.read("a.sql"), `${scars.map(({ text }) => `-- @kizu[ask]: ${text}\n`)}${QUERY}SELECT 1;\n`);
      assert.ok(!existsSync(copy.path(".git/kanzaki/journal.json")));
    };
    await killAtEachWrite(repo, ["scar", "add", "a.sql:1", "--ask"], check, { script });
    await leaveScar(repo, "a.sql", 1);
    await killAtEachWrite(repo, ["scar", "resolve", "--all"], check, { script });
  });

  it("leaves the user's settings whole, and git overlooks them only while they have our hooks", async () => {
    const repo = Repo.empty().write({ [SETTINGS]: '{ "mine": true }' });
    const check = (copy: Repo) => {
      const { mine, hooks } = JSON.parse(copy.read(SETTINGS));
      assert.ok(mine && (hooks || !copy.read(".git/info/exclude").includes(SETTINGS)));
    };
    await killAtEachWrite(repo, ["init", "--agent", "claude-code"], check);
    await kizu(repo, "init", "--agent", "claude-code");
    await killAtEachWrite(repo, ["teardown"], check);
  });

  it("logs an edit whole or not at all", async () => {
    const input = JSON.stringify({ tool_name: "Write", tool_input: { file_path: "a.sql" } });
    const check = (copy: Repo) => {
      const folder = copy.path(".git/kanzaki/edits");
      const stored = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".edit")) : [];
      assert.deepEqual(
        readEdits(copy.path(".git")).map(({ after }) => `${after}`),
        stored.map(() => QUERY),
      );
    };
    await killAtEachWrite(Repo.empty().write({ "a.sql": QUERY }), ["hook-log-event"], check, { input });
  });
});

describe("kizu, when it cannot write", () => {
  before(function () {
    if (process.platform === "win32") {
      this.skip();
    }
  });
  /** Files can grow to a few kilobytes. The signal that comes with that limit, and not with a full disk, is ignored. */
  function cramped(repo: Repo, args: string[], input?: string) {
    const node = [process.execPath, "--import", 'data:text/javascript,process.on("SIGXFSZ",()=>{})'];
    return run(repo, ["sh", "-c", 'ulimit -f 4; exec "$@"', "-", ...node, join(DIST, "kizu.js"), ...args], { input });
  }

  it("changes neither the file nor the records if there is no room for one of them, and says so", async () => {
    const settings = JSON.stringify({ mine: QUERY });
    const repo = Repo.empty().commit({ "long.sql": QUERY, "short.sql": "SELECT 1;\n", "a.txt": "a\n" });
    for (const text of ["a", "b", "c"]) {
      await leaveScar(repo, "a.txt", 1, { text: text.repeat(2000) });
    }
    const records = repo.write({ [SETTINGS]: settings }).read(".git/kanzaki/scars.json");

    for (const args of ["scar add long.sql:1 --ask", "scar add short.sql:1 --ask", "init --agent claude-code"]) {
      assert.match((await cramped(repo, args.split(" "))).stderr, /no room to write .*Free some/, args);
    }
    assert.equal(repo.git("status", "--short", "--untracked-files=all"), `?? ${SETTINGS}\n`);
    assert.deepEqual([repo.read(SETTINGS), repo.read(".git/kanzaki/scars.json")], [settings, records]);
  });

  it("still holds the agent for a typed scar, and only once", async () => {
    const repo = Repo.empty().write({ "a.sql": `-- @kizu[free]: ${"why ".repeat(900)}\nSELECT 1;\n`.repeat(2) });
    assert.match((await cramped(repo, ["hook-stop"], STOP)).stdout, /"decision":"block"/);
    assert.match((await cramped(repo, ["hook-stop"], STOP)).stdout, /^\{"systemMessage":"The agent left scars open/);
  });

  it("holds the agent although other files cannot be read", async function () {
    if (process.getuid?.() === 0) {
      this.skip();
    }
    const repo = Repo.empty().write({ "a.json": "{}\n", "b.sql": "SELECT 1;\n", "volume/data": "" });
    await leaveScar(repo, "a.json", 1);
    await leaveScar(repo, "b.sql", 1);
    ["b.sql", "volume"].forEach((path) => chmodSync(repo.path(path), 0));
    const { reason } = await new Talk(repo).stop().finally(() => chmodSync(repo.path("volume"), 0o700));
    assert.deepEqual(reason?.match(/^- \S+/gm), ["- a.json:1", "- b.sql:2"]);
  });
});

describe("kizu's hooks, when something is missing or damaged", () => {
  it("say that git is missing", async () => {
    const { code, stdout } = await runKizu(Repo.empty(), ["hook-stop"], { env: { PATH: tempFolder() }, input: STOP });
    assert.equal(code, 0);
    assert.match(JSON.parse(stdout).systemMessage, /Git was not found\. Install it/);
  });

  it("deliver scars, and say that the turn was not reviewed, whatever has become of the session's files", async () => {
    const repo = Repo.with("- [ ] @forbid(/debugger/) No debugger is left\n", { "a.js": filler(3) });
    const agent = new Talk(repo, { review: true });
    await agent.prompt();
    await agent.edit("b.js", "debugger;\n");
    const state = repo.path(".git/kanzaki");
    for (const path of readdirSync(state, { recursive: true }).map((name) => join(state, `${name}`))) {
      if (statSync(path).isFile()) {
        writeFileSync(path, "ÿ{".repeat(5000));
      }
    }

    await leaveScar(repo, "a.js", 1);
    assert.match((await agent.edit("c.js", "c();\n"))!, /a\.js:2/);
    assert.match((await agent.stop()).reason!, /a\.js:2/);
    assert.match((await agent.stop()).systemMessage!, /not reviewed.*The next one will be/);
    await agent.prompt();
    await agent.edit("c.js", "debugger;\n");
    await agent.stop();
    assert.match((await agent.stop()).reason!, /c\.js:1 breaks the rule/);
  });
});
