import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEvent } from "../../../src/core/agents/hooks/event";
import { Repo } from "../../support/repo";
import { leaveScar, operationsIn, Talk } from "./talk";

const parse = (payload: object) => parseEvent(JSON.stringify(payload), "afterTool", "/elsewhere", {});

describe("agents' payloads", () => {
  for (const agent of ["claude-code", "codex", "gemini", "copilot"]) {
    it(`reads those that ${agent} really sent`, () => {
      const events = JSON.parse(readFileSync(join(__dirname, `../../fixtures/payloads/${agent}.json`), "utf8")).map(
        parse,
      );
      const during = events.filter(({ kind, prompt }) => kind !== "end" && !prompt.startsWith("[kizu]"));
      assert.deepEqual(
        during.map((it) => [it.agent, it.kind, ...it.paths].join(" ")),
        [
          "prompt",
          "beforeTool /project/price.js",
          "afterTool /project/price.js",
          "beforeTool /project/tax.js",
          "afterTool /project/tax.js",
          "stop",
          "afterTool",
          "stop",
        ].map((it) => `${agent} ${it}`),
      );
      assert.equal(events.at(-1).kind, "end");
      assert.equal(new Set(events.map(({ session }) => session)).size, 1);
      assert.deepEqual([during[2].callId === during[1].callId, during[3].callId === during[1].callId], [true, false]);
    });
  }

  it("finds every file in a patch", () => {
    const command = "*** Update File: a.js\n*** Move to: b c.js\n+*** Add File: no.js\n*** Delete File: ../d.js\r\n";
    const { paths } = parse({ turn_id: "1", cwd: "/p/q", tool_name: "apply_patch", tool_input: { command } });
    assert.deepEqual(paths, ["/p/q/a.js", "/p/q/b c.js", "/p/d.js"]);
  });

  // These two follow the agents' documentation.
  it("answers VS Code, which runs a hook after every tool", async () => {
    const repo = Repo.empty().write({ "a.js": "a();\n" });
    await leaveScar(repo, "a.js", 1);
    const talk = new Talk(repo);
    const after = (tool_name: string) =>
      talk.send("hook-post-tool", {
        timestamp: "1",
        hook_event_name: "PostToolUse",
        tool_name,
        tool_input: { filePath: repo.path("a.js") },
      });

    assert.match((await after("read_file")).hookSpecificOutput.additionalContext, /a\.js:2/);
    await after("replace_string_in_file");
    assert.deepEqual(
      (await operationsIn(repo)).map(({ tool }) => tool),
      ["replace_string_in_file"],
    );
    assert.equal(
      (await talk.send("hook-stop", { timestamp: "2", hook_event_name: "Stop" })).hookSpecificOutput.decision,
      "block",
    );
  });

  it("gives Cursor the answers that let it go on, even when the hook fails", async () => {
    let repo = Repo.empty();
    const send = (hook_event_name: string) =>
      new Talk(repo).send("hook-log-event", { cursor_version: "3", hook_event_name });
    assert.deepEqual(await send("beforeSubmitPrompt"), { continue: true });
    assert.deepEqual(await send("preToolUse"), { permission: "allow" });

    repo = Repo.empty().write({ ".git/kanzaki/sessions": "in the way" });
    const { permission, systemMessage } = await send("preToolUse");
    assert.deepEqual([permission, /failed/.test(systemMessage)], ["allow", true]);
  });

  it("answers Cursor, and lets it go when the user has interrupted it", async () => {
    const repo = Repo.empty().write({ "a.js": "a();\n" });
    await leaveScar(repo, "a.js", 1);
    const talk = new Talk(repo);
    const cursor = { cwd: "", cursor_version: "3", workspace_roots: [repo.root] };

    const told = await talk.send("hook-post-tool", { ...cursor, hook_event_name: "postToolUse", tool_name: "Shell" });
    assert.match(told.additional_context, /a\.js:2/);
    assert.deepEqual(await talk.send("hook-stop", { ...cursor, hook_event_name: "stop", status: "aborted" }), {});
    assert.match((await talk.send("hook-stop", { ...cursor, hook_event_name: "stop" })).followup_message, /a\.js:2/);
  });
});
