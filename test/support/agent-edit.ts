import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { run } from "./cli";
import type { Repo } from "./repo";

/** Writes a file between the two hooks that Claude Code runs around an edit, through the built command. */
export async function editAsAgent(repo: Repo, path: string, content: string, tool = "Edit"): Promise<void> {
  const call = { session_id: "one", cwd: repo.root, tool_name: tool, tool_use_id: randomUUID() };
  const hook = async (command: string, event: string) => {
    const input = JSON.stringify({ ...call, hook_event_name: event, tool_input: { file_path: repo.path(path) } });
    const { stderr } = await run(repo, [process.execPath, join(__dirname, "../../dist/kizu.js"), command], { input });
    assert.equal(stderr, "");
  };
  await hook("hook-log-event", "PreToolUse");
  repo.write({ [path]: content });
  await hook("hook-post-tool", "PostToolUse");
}
