import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { credentialsPath } from "../../../src/core/models/credentials";
import { KANZAKI } from "../../support/cli";
import { ModelServer, useModel } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { useTmux } from "../../support/tmux";

describe("kanzaki login in a terminal, with a server that has several models", () => {
  let server: ModelServer;
  useModel((started) => (server = started));
  const startTmux = useTmux();

  async function openPicker() {
    const names = ["small", "nomic-embed-text", "large", "odd\x1b[2J"];
    server.pages = { "/v1/models": () => ({ data: names.map((id) => ({ id })) }) };
    const repo = new Repo();
    const login = [process.execPath, KANZAKI, "login", "--base-url", server.url];
    // `cat` keeps the pane open, so that its last screen can be read.
    const terminal = startTmux(repo, { command: ["sh", "-c", '"$@"; echo "Exit $?"; cat', "sh", ...login] });
    await terminal.shows(/Key for/);
    terminal.press("Enter");
    await terminal.shows(/Which model\?\n.* small\n.* large\n.* odd\\u\{1b\}\[2J\n/);
    return { terminal, path: credentialsPath(repo.env) };
  }

  it("saves the one that is picked", async () => {
    const { terminal, path } = await openPicker();
    terminal.press("Down", "Enter");
    await terminal.shows(/Model +large +the saved login/, /Exit 0/);
    const saved = JSON.parse(readFileSync(path, "utf8"));
    assert.deepEqual(saved, { version: 1, provider: "openai", baseUrl: server.url, model: "large" });
  });

  it("saves nothing when it is cancelled", async () => {
    const { terminal, path } = await openPicker();
    terminal.press("C-c");
    await terminal.shows(/Nothing was saved/, /Exit 1/);
    assert.ok(!existsSync(path));
  });
});
