import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { version } from "../../../package.json";
import { run as runProgram } from "../../support/cli";
import { Repo } from "../../support/repo";
import { eventually } from "../support/eventually";
import { open, run, useKanzaki } from "../support/kanzaki";
import { answering } from "../support/picker";

const SETTINGS = ".claude/settings.local.json";
const OWN_SETTINGS = '{\n    "model": "opus"\n}\n';

describe("coding agents, with nothing installed but the extension", () => {
  before(function () {
    if (process.platform === "win32") this.skip();
  });
  useKanzaki(() => {});

  it("get hooks that work from a path that no update moves, and lose exactly those", async () => {
    const repo = await open(Repo.with("- [ ] No `alpha`\n").write({ [SETTINGS]: OWN_SETTINGS }));
    const root = vscode.Uri.file(repo.root);
    const launcher = join(homedir(), ".config/kanzaki/bin/kizu");

    // Enter can reach the first question before its boxes are ticked, which chooses no agent.
    await eventually(async () => {
      await answering("Enter", run("kanzaki.connectAgent", root));
      assert.notEqual(repo.read(SETTINGS), OWN_SETTINGS);
    });

    const { command } = JSON.parse(repo.read(SETTINGS)).hooks.Stop[0].hooks[0];
    assert.equal(command, `${launcher} hook-stop`);
    repo.write({ "a.js": "// @kizu[ask]: why is this here?\nrun();\n" });
    const input = JSON.stringify({ hook_event_name: "Stop", session_id: "one", cwd: repo.root });
    assert.match((await runProgram(repo, ["sh", "-c", command], { input })).stdout, /block.*why is this here/);

    await eventually(async () => {
      await answering("Enter", run("kanzaki.disconnectAgent", root));
      assert.equal(repo.read(SETTINGS), OWN_SETTINGS);
    });
  });

  it("find both commands in the integrated terminal", async () => {
    const output = Repo.empty().path("versions");
    const terminal = vscode.window.createTerminal({ shellPath: "/bin/sh" });
    try {
      terminal.sendText(`(kanzaki --version && kizu --version) > '${output}'`);
      await eventually(() => assert.equal(readFileSync(output, "utf8"), `${version}\n${version}\n`));
    } finally {
      terminal.dispose();
    }
  });
});
