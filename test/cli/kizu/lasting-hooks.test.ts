// Hooks that were connected once go on running: in other folders, in other shells, and after upgrades.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { AGENT_IDS } from "../../../src/core/agents/agents";
import { settingsPath } from "../../../src/core/agents/install/agent-files";
import { lastingCommand } from "../../../src/core/agents/install/launchers";
import { ourCommands } from "../../../src/core/agents/install/settings-text";
import { findProgram } from "../../../src/core/agents/install/shell";
import { run } from "../../support/cli";
import { DIST, kizu, runKizu } from "../../support/kizu";
import { provideProgram } from "../../support/provide-program";
import { Repo, tempFolder } from "../../support/repo";
import { needsUnix } from "../../support/unix";

const SCARRED = { "a.sh": "# @kizu[ask]: why\ntrue\n" };
const GEMINI_STOP = { hook_event_name: "AfterAgent", session_id: "one" };

function commandsIn(path: string): string[] {
  return ourCommands({ path, text: readFileSync(path, "utf8") });
}

/** Runs the stop hook of a settings file, and returns its output. */
async function stopWith(settings: string, repo: Repo, fields: object = GEMINI_STOP): Promise<string> {
  const line = commandsIn(settings).find((command) => command.includes("hook-stop"))!;
  const { stdout, stderr } = await run(repo, ["sh", "-c", line], { input: JSON.stringify(fields) });
  assert.equal(stderr, "");
  return stdout;
}

describe("hooks that were connected once", () => {
  it("act in a later worktree, once where both sets run, and in no other project", async function () {
    needsUnix(this, "sh");
    const main = Repo.empty().commit({ b: "" }).write(SCARRED);
    await kizu(main, "init", "--agent", "gemini");
    const [own, fallback] = [main.root, main.home].map((folder) => join(folder, ".gemini/settings.json"));
    assert.match(await stopWith(fallback, main.addWorktree("task").write(SCARRED)), /a\.sh:2/);

    const both = await Promise.all([own, fallback].map((settings) => stopWith(settings, main)));
    assert.deepEqual(both.map((output) => output.includes("a.sh:2")).sort(), [false, true]);

    const other = new Repo(Repo.empty().write(SCARRED).root, main.home);
    assert.equal(await stopWith(fallback, other), "");
    assert.ok(!existsSync(other.path(".git/kanzaki")));
  });

  it("stay in the user's settings until the last project is torn down, from any worktree", async () => {
    const first = Repo.empty().commit({ b: "" });
    const second = new Repo(Repo.empty().commit({ b: "" }).root, first.home);
    const env = { GEMINI_CLI_HOME: tempFolder() };
    const settings = join(env.GEMINI_CLI_HOME, ".gemini/settings.json");
    const gemini = (repo: Repo, ...args: string[]) => runKizu(repo, [...args, "--agent", "gemini"], { env });
    const removed = second.addWorktree("removed");
    await Promise.all([gemini(first, "init"), gemini(removed, "init")]);
    second.git("worktree", "remove", removed.root);

    await gemini(first, "init", "--scope", "user");
    await gemini(first, "teardown", "--scope", "user");
    await gemini(first.addWorktree("task"), "teardown");
    assert.ok(!existsSync(first.path(".gemini")));
    assert.match(commandsIn(settings)[0], /--fallback/);

    await gemini(second, "teardown");
    assert.deepEqual(readdirSync(env.GEMINI_CLI_HOME), []);
  });

  it("are written for the project even if the user's own settings are broken", async () => {
    const repo = Repo.empty();
    const home = new Repo(repo.home).write({ ".gemini/settings.json": "{" });
    assert.match(await kizu(repo, "init", "--agent", "gemini"), /not connected in other worktrees.*at line 1/);
    assert.deepEqual(
      [commandsIn(repo.path(".gemini/settings.json")).length, home.read(".gemini/settings.json")],
      [5, "{"],
    );
  });

  it("outlast the Node that connected them, and its global packages", async function () {
    needsUnix(this, "links");
    const [repo, old, bin] = [Repo.empty(), tempFolder(), tempFolder()];
    const [node, script] = [join(old, "node"), join(old, "kizu.js")];
    symlinkSync(process.execPath, node);
    symlinkSync(join(DIST, "kizu.js"), script);
    const [launcher] = lastingCommand([node, script], { ...repo.env, PATH: old });
    const help = async (...path: string[]) =>
      (await run(repo, [launcher, "--help"], { env: { PATH: path.join(delimiter) } })).stdout;

    rmSync(node);
    assert.match(await help(dirname(process.execPath)), /Usage: kizu/);
    rmSync(script);
    copyFileSync(lastingCommand([process.execPath, join(DIST, "kizu.js")], repo.env)[0], join(bin, "kizu"));
    assert.match(await help(bin), /Usage: kizu/);
    assert.equal(await help(dirname(launcher)), "", "It must not start itself for ever.");
  });

  it("by release 0.1.0 still run, and are torn down", async function () {
    needsUnix(this, "sh");
    const released = readFileSync(join(__dirname, "../../fixtures/stored-0.1.0/claude-settings.json"), "utf8");
    const settings = released.replaceAll("NODE", "node").replaceAll("DIST", DIST.replaceAll("\\", "/"));
    const repo = Repo.empty().write({ ...SCARRED, ".claude/settings.local.json": settings });
    assert.match(await stopWith(repo.path(".claude/settings.local.json"), repo, {}), /a\.sh:2/);
    await kizu(repo, "teardown");
    assert.ok(!existsSync(repo.path(".claude/settings.local.json")));
  });
});

describe("each hook line", () => {
  let powershell: string;
  before(async function () {
    this.timeout(600_000);
    powershell = findProgram("pwsh", process.env) ?? (await provideProgram("pwsh", "powershell")) ?? this.skip();
  });

  it("runs in PowerShell and in sh, whatever is in its path", async () => {
    const home = join(tempFolder(), "Jo O'Lee’s $x `y (R&D) [1]; 田中");
    mkdirSync(home);
    const repo = new Repo(Repo.empty().root, home);
    await kizu(repo, "init", "--agent", AGENT_IDS.join(), "--review");
    const files = AGENT_IDS.flatMap((agent) =>
      (["project-local", "user"] as const).map((scope) => settingsPath(repo.root, agent, scope, repo.env)),
    );
    const lines = new Set(files.filter(existsSync).flatMap(commandsIn));
    assert.ok(lines.size > 10);

    // Cursor gets an answer to this event from any of our commands, so the answer shows that the input arrived.
    const input = JSON.stringify({ cursor_version: "3", hook_event_name: "preToolUse" });
    const env = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
    const shells = [
      [powershell, "-NoProfile", "-NonInteractive", "-Command"],
      ...(process.platform === "win32" ? [] : [["sh", "-c"]]),
    ];
    for (const line of lines) {
      for (const result of await Promise.all(shells.map((shell) => run(repo, [...shell, line], { input, env })))) {
        assert.deepEqual(result, { code: 0, stdout: '{"permission":"allow"}\n', stderr: "" }, line);
      }
    }
  });
});
