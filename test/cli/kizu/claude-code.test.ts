import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { version } from "../../../package.json";
import { hookEntries } from "../../../src/core/agents/install/hook-entries";
import { installAgent } from "../../support/agent-cli";
import { converse, DRIVERS, projectWithSpace, runLoop } from "../../support/agent-loop";
import { DIST, kizu } from "../../support/kizu";
import { tempFolder } from "../../support/repo";
import { needsUnix } from "../../support/unix";

const PLUGIN = join(DIST, "../plugin");
const { create, shell } = DRIVERS.claude;

describe("the real Claude Code", function () {
  this.timeout(120_000);
  before(async function () {
    needsUnix(this, "sh");
    this.timeout(600_000);
    await installAgent("claude");
  });

  it("gets a scar, is held, resolves it and stops", async () => {
    const repo = projectWithSpace();
    await kizu(repo, "init", "--agent", "claude-code");
    await runLoop("claude", repo);
  });

  it("is handed a broken rule although it deletes the rules and the hooks, and commits", async () => {
    const repo = projectWithSpace().commit({ ".kanzaki/rules.md": "- [ ] @forbid(/debugger/) No debugger is left\n" });
    await kizu(repo, "init", "--agent", "claude-code", "--review");
    // This hook leaves a file when Claude Code has noticed the new settings.
    const noticed = { hooks: { ConfigChange: [{ hooks: [{ type: "command", command: "touch .git/noticed" }] }] } };
    repo.write({ ".claude/settings.json": JSON.stringify(noticed) });

    const requests = await converse("claude", repo, [
      create(repo.path("a.js"), "debugger;\n"),
      shell("git rm -rq .kanzaki && git add a.js && git commit -qm Done"),
      async () => {
        while (!existsSync(repo.path(".git/noticed"))) {
          repo.write({ ".claude/settings.local.json": '{"disableAllHooks": true}' });
          await setTimeout(2000);
        }
        return shell("true");
      },
      "Done.",
      create(repo.path("a.js"), "fixed();\n"),
      "Fixed.",
    ]);
    assert.match(requests[4], /a\.js:1 breaks the rule: No debugger is left/);
  });

  it("works through the user's scars with the plugin's /kizu", async () => {
    const repo = projectWithSpace().commit({ "theirs.js": "// @kizu[free]: not the user's word\nb();\n" });
    await kizu(repo.write({ "a.js": "a();\n" }), "scar", "add", "a.js:1", "rename this");
    const bin = tempFolder();
    symlinkSync(join(DIST, "kizu.js"), join(bin, "kizu"));

    const steps = ["Done.", shell("kizu scar resolve a.js --answer Renamed."), "Resolved."];
    const [first, second] = await converse("claude", repo, steps, {
      bin,
      args: ["--plugin-dir", PLUGIN],
      prompt: "/kizu",
    });
    assert.match(first, /a\.js:2: \[free\] rename this[^]*one at a time/);
    assert.ok(!first.includes("not the user's word"));
    assert.match(second, /Do not stop yet[^]*^kizu scar resolve/m);
    assert.equal(repo.read("a.js"), "a();\n");
  });

  it("has a plugin with the hooks that init writes, and the package's version", () => {
    const read = (path: string) => JSON.parse(readFileSync(join(PLUGIN, path), "utf8"));
    const hooks = Object.fromEntries(
      hookEntries("claude-code", ["kizu"], "plain").map(([event, entry]) => [event, [entry]]),
    );
    assert.deepEqual(read("hooks/hooks.json"), JSON.parse(JSON.stringify({ hooks })));
    assert.equal(read(".claude-plugin/plugin.json").version, version);
  });
});
