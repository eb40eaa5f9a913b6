import assert from "node:assert/strict";
import { kanzaki } from "../../support/cli";
import type { ModelServer } from "../../support/model-server";
import type { Repo } from "../../support/repo";

/** Host tests: runs `kanzaki check`. In desktop VS Code, this process's own program is Electron. */
export async function checkInTerminal(repo: Repo, model: ModelServer): Promise<void> {
  const env = { ...model.env, ELECTRON_RUN_AS_NODE: "1" };
  const { code, stderr } = await kanzaki(repo, ["check", "--no-block", "--no-emit-feedback"], { env });
  assert.equal(code, 0, stderr);
}
