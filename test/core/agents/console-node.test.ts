import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { dirname } from "node:path";
import { findConsoleNode } from "../../../src/core/agents/install/console-node";
import { Repo } from "../../support/repo";
import { needsUnix } from "../../support/unix";

describe("the Node for the editor's launchers on Windows", () => {
  function behindShim(script: string) {
    const folder = new Repo().write({ node: `#!/bin/sh\n${script}\n` });
    chmodSync(folder.path("node"), 0o755);
    return findConsoleNode({ PATH: folder.root });
  }

  it("is the one on the PATH, if there is one", async () => {
    const { env, root } = new Repo();
    assert.equal(await findConsoleNode({ ...env, PATH: dirname(process.execPath) }), process.execPath);
    assert.equal(await findConsoleNode({ ...env, PATH: root }), undefined);
  });

  it("is the one behind a shim, unless that is too old or fails", async function () {
    needsUnix(this, "sh");
    assert.equal(await behindShim(`exec '${process.execPath}' "$@"`), process.execPath);
    assert.equal(await behindShim("echo 20.9.0 /old/node"), undefined);
    assert.equal(await behindShim("exit 1"), undefined);
  });
});
