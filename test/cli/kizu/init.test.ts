import assert from "node:assert/strict";
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { connectAgent, listConnections } from "../../../src/core/agents/install/connect";
import { writeLaunchers } from "../../../src/core/agents/install/launchers";
import { detectAgents } from "../../../src/core/agents/install/agent-files";
import { openProject } from "../../../src/core/git/repository";
import { run } from "../../support/cli";
import { DIST, kizu, runKizu } from "../../support/kizu";
import { Repo, tempFolder } from "../../support/repo";
import { needsUnix } from "../../support/unix";

const ALL = "claude-code,codex,gemini,copilot,cursor";
const OWN = '{\r\n\t// Mine.\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "command": "make" }] }] // Too.\r\n\t}\r\n}';

describe("kizu init and teardown", () => {
  it("connect every agent without a trace in git, and give back the same bytes", async () => {
    const repo = Repo.empty().write({ ".claude/settings.local.json": OWN, ".gemini/settings.json": "" });
    const state = () => [readdirSync(repo.root), repo.git("status", "-suall"), repo.read(".git/info/exclude")];
    const before = state();

    await kizu(repo, "init", "--agent", ALL, "--review");
    const once = repo.read(".claude/settings.local.json");
    assert.match(await kizu(repo, "init", "--agent", ALL, "--non-interactive"), /Cursor.*with the review gate/);
    assert.equal(repo.read(".claude/settings.local.json"), once);
    assert.equal(repo.git("status", "--short"), "");

    await kizu(repo, "teardown");
    assert.deepEqual([repo.read(".claude/settings.local.json"), repo.read(".gemini/settings.json")], [OWN, ""]);
    assert.deepEqual(state(), before);
  });

  it("replace kizu hooks that were written by hand, and hide every file when several run at once", async () => {
    const hooks = ["post-tool", "log-event"].map((name) => ({ type: "command", command: `kizu hook-${name}` }));
    const settings = { hooks: { PostToolUse: [{ matcher: "Write|Edit|MultiEdit", hooks }] } };
    const repo = Repo.empty().write({ ".claude/settings.local.json": JSON.stringify(settings) });
    await Promise.all(ALL.split(",").map((agent) => kizu(repo, "init", "--agent", agent)));
    assert.equal(JSON.parse(repo.read(".claude/settings.local.json")).hooks.PostToolUse.length, 1);
    assert.equal(repo.git("status", "--short"), "");
  });

  it("put no path of this machine into a shared or tracked file", async () => {
    const repo = Repo.empty().commit({ ".gemini/settings.json": "{}\n" });
    assert.match(await kizu(repo, "init", "--agent", "gemini,codex"), /tracked by git/);
    await kizu(repo, "init", "--agent", "claude-code,codex,copilot,cursor", "--scope", "project-shared");
    repo.git("add", "--all");
    const commands = repo.git("grep", "--cached", "-h", '"command":').trim().split("\n");
    assert.equal(commands.length, 25);
    assert.deepEqual(
      commands.filter((line) => !line.includes('"kizu hook-')),
      [],
    );
  });

  it("write through a link to the user's dotfiles, and take those hooks out only when named", async function () {
    needsUnix(this, "links");
    const repo = Repo.empty();
    const home = new Repo(repo.home).write({ "dotfiles/claude.json": OWN, ".claude/other": "" });
    symlinkSync("../dotfiles/claude.json", home.path(".claude/settings.json"));
    await kizu(repo, "init", "--agent", "claude-code", "--scope", "user");
    assert.match(await kizu(repo, "teardown"), /still connected.*--scope user/);
    assert.match(home.read("dotfiles/claude.json"), /hook-stop/);

    await kizu(repo, "teardown", "--scope", "user");
    assert.equal(home.read("dotfiles/claude.json"), OWN);
    assert.ok(lstatSync(home.path(".claude/settings.json")).isSymbolicLink());
  });

  it("refuse broken settings, a link out of the project and an unknown agent", async function () {
    needsUnix(this, "links");
    const repo = Repo.empty().write({
      ".gemini/settings.json": '{\n"a": }',
      ".cursor/hooks.json": Buffer.from("{}", "utf16le"),
    });
    const outside = tempFolder();
    symlinkSync(outside, repo.path(".codex"));
    const refusals = { gemini: /at line 2/, cursor: /UTF-8/, codex: /outside the repository/, vim: /Choose from/ };
    for (const [agent, message] of Object.entries(refusals)) {
      const { code, stderr } = await runKizu(repo, ["init", "--agent", agent]);
      assert.equal(code, 1);
      assert.match(stderr, message);
    }
    assert.deepEqual([readdirSync(outside), repo.read(".gemini/settings.json")], [[], '{\n"a": }']);
  });

  it("find the agents in use", () => {
    const repo = Repo.empty().write({ "CLAUDE.md": "", "bin/gemini": "" });
    new Repo(repo.home).write({ ".codex/config.toml": "" });
    assert.deepEqual(detectAgents(repo.root, { ...repo.env, PATH: repo.path("bin") }), [
      "claude-code",
      "codex",
      "gemini",
    ]);
  });
});

describe("launchers", () => {
  it("read their arguments under Electron, and are what kanzaki init puts in a git hook", async () => {
    const repo = Repo.empty().write({ "electron.cjs": 'process.versions.electron = "39.0.0";' });
    const launcher = join(writeLaunchers([process.execPath], DIST, repo.env).folder, "kanzaki");
    const { stderr } = await run(repo, [launcher, "init", "--hook"], {
      env: { NODE_OPTIONS: "--require ./electron.cjs" },
    });
    assert.equal(stderr, "");
    assert.ok(repo.read(".git/hooks/pre-commit").includes(`'${launcher}' check`));
  });

  it("keep hooks working after an update has moved the extension", async function () {
    needsUnix(this, "sh");
    const repo = Repo.empty().write({ "a.sh": "# @kizu[ask]: why\ntrue\n" });
    const old = join(tempFolder(), "it's 1.0");
    cpSync(DIST, old, { recursive: true, filter: (path) => !path.endsWith(".wasm") });
    const { kizu: command, folder } = writeLaunchers([process.execPath], old, repo.env);
    assert.match((await run(repo, [join(folder, "kanzaki"), "--help"])).stdout, /Usage: kanzaki/);

    const project = await openProject(repo.root, { env: repo.env });
    const { connection } = await connectAgent(
      project,
      { agent: "cursor", scope: "user", review: false, command },
      repo.env,
    );
    assert.deepEqual(await listConnections(project, repo.env), [connection]);
    rmSync(old, { recursive: true });
    writeLaunchers([process.execPath], DIST, repo.env);

    const hook = JSON.parse(readFileSync(connection.path, "utf8")).hooks.stop[0].command;
    const { stdout } = await run(repo, ["sh", "-c", hook], { input: "{}" });
    assert.ok(JSON.parse(stdout).reason.includes(`${command[0]} scar resolve`));
    assert.ok(!existsSync(repo.path(".cursor")));
  });
});
