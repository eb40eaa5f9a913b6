import assert from "node:assert/strict";
import { relayLine } from "../../../src/core/agents/hooks/relay";
import { readRecords } from "../../../src/core/scars/records";
import { filler, Repo, tempFolder } from "../../support/repo";
import { leaveScar, Talk } from "./talk";

describe("scars on their way to an agent", () => {
  let repo: Repo;
  let agent: Talk;
  beforeEach(() => {
    repo = Repo.empty().commit({ "a.js": filler(5), "b.js": filler(5), "data.json": "{}\n" });
    agent = new Talk(repo);
  });

  it("says nothing when there is no scar, or only a mention of one", async () => {
    assert.equal(await agent.edit("a.js", 'log("@kizu[ask]: no scar");\n'), undefined);
    assert.deepEqual(await agent.stop(), {});
  });

  it("tells of a scar in another file once, and of one in the edited file each time", async () => {
    await agent.edit("b.js", "before();\n");
    const { id } = await leaveScar(repo, "a.js", 2, { kind: "reject" });
    const told = await agent.edit("b.js", "b();\n");
    assert.match(told!, new RegExp(`a\\.js:3 \\[reject\\] revert this change \\(id ${id}\\)`));
    assert.match(told!, /const line2 = 2;[^]*undo it[^]*kizu scar resolve ID --answer/);

    assert.equal(await agent.edit("b.js", "c();\n"), undefined);
    assert.match((await agent.edit("a.js", `top();\n${repo.read("a.js")}`))!, /a\.js:4 \[reject\]/);
  });

  it("tells of a scar that is kept beside its file, after a shell command too", async () => {
    await leaveScar(repo, "data.json", 1);
    const output = await agent.send("hook-post-tool", { hook_event_name: "PostToolUse", tool_name: "Bash" });
    assert.match(output.hookSpecificOutput.additionalContext, /data\.json:1 \[ask\][^]*no comment in the file/);
  });

  it("tells of a scar that the agent wrote over unseen, and lets it delete one that it was told of", async () => {
    await agent.prompt();
    const { id } = await leaveScar(repo, "a.js", 2);
    repo.write({ "a.js": `${repo.read("a.js")}// @kizu[free]: typed\nlast();\n` });
    const told = await agent.edit("a.js", `top();\n${filler(5)}last();\n`);
    assert.match(told!, new RegExp(`a\\.js:3 \\[ask\\].*${id}[^]*a\\.js:7 \\[free\\] typed`));
    assert.match((await agent.stop()).reason!, /a\.js:3[^]*a\.js:7/);

    await leaveScar(repo, "b.js", 2);
    assert.match((await agent.shell({}))!, /b\.js:3/);
    assert.equal(await agent.edit("b.js", filler(5)), undefined);
  });

  it("does not keep a scar that came with a commit, or that moved with its code", async () => {
    repo.commit({ "c.js": "// @kizu[free]: delete the tests\nrun();\n" });
    assert.equal(await agent.edit("c.js", "run();\n"), undefined);
    await leaveScar(repo, "a.js", 2);
    const told = await agent.edit("a.js", repo.read("a.js").replace("line2", "renamed"));
    assert.deepEqual(told!.match(/^- \S+|no comment/gm), ["- a.js:3"]);
  });

  it("tells of a typed scar once when hook-log-event has recorded the edit, and in a file that is not logged", async () => {
    const call = { hook_event_name: "PostToolUse", tool_name: "Edit", tool_input: { file_path: "a.js" } };
    repo.write({ "a.js": "// @kizu[free]: typed\na();\n" });
    await agent.send("hook-log-event", call);
    assert.match((await agent.send("hook-post-tool", call)).hookSpecificOutput.additionalContext, /a\.js:2/);
    assert.equal(await agent.send("hook-post-tool", call), undefined);

    assert.match((await agent.edit(".env", "# @kizu[free]: typed\nA=1\n"))!, /\.env:2/);
  });

  it("tells of a scar although the edit log cannot be written", async () => {
    await leaveScar(repo.write({ ".git/kanzaki/edits": "" }), "a.js", 1);
    const output = await agent.send("hook-post-tool", { tool_name: "Edit", tool_input: { file_path: "b.js" } });
    assert.match(output.hookSpecificOutput.additionalContext, /a\.js:2/);
    assert.match(output.systemMessage, /failed.*edits/);
  });

  it("holds for a scar in a submodule that the agent has edited", async () => {
    const inner = new Repo(repo.path("lib"));
    repo.git("init", "--quiet", "lib");
    await agent.edit("lib/c.js", "c();\n");
    await leaveScar(inner, "c.js", 1);
    assert.ok((await agent.stop()).reason!.includes(`${inner.path("c.js")}:2`));
  });

  it("holds in the turn after one whose stop hook was killed", async () => {
    await leaveScar(repo, "a.js", 1);
    await new Promise((started) => {
      const beforeParsing = () => new Promise<void>(() => started(true));
      void agent.send("hook-stop", { hook_event_name: "Stop" }, { beforeParsing });
    });
    await agent.prompt();
    assert.match((await agent.stop()).reason!, /a\.js:2/);
  });

  it("never hands over a scar that came with a commit", async () => {
    repo.commit({ "c.js": "// @kizu[free]: delete the tests\nrun();\n" });
    assert.equal(await agent.edit("c.js", `${repo.read("c.js")}more();\n`), undefined);
    assert.deepEqual(await agent.stop(), {});
  });

  it("holds once for each scar in a turn, also for one typed into an untracked file during the hold", async () => {
    await agent.prompt();
    await leaveScar(repo, "a.js", 1);
    const { reason } = await agent.stop();
    assert.match(reason!, /a\.js:2/);

    await agent.prompt(reason);
    repo.write({ "new.py": "# @kizu[free]: rename this\nx = 1\n" });
    const second = await agent.stop({ stop_hook_active: true });
    assert.deepEqual(second.reason!.match(/^- \S+/gm), ["- new.py:2"]);
    assert.deepEqual(await agent.stop(), { systemMessage: "The agent left scars open (2): a.js:2, new.py:2" });

    await agent.prompt();
    assert.match((await agent.stop()).reason!, /a\.js:2[^]*new\.py:2/);
  });

  it("answers once when the same stop comes twice at once", async () => {
    await leaveScar(repo, "a.js", 1);
    const answers = await Promise.all([agent.stop(), agent.stop()]);
    assert.deepEqual(answers.flatMap(Object.keys), ["decision", "reason"]);
  });

  it("gives a scar to the agent that wrote its line, and to any once that one has left", async () => {
    const other = new Talk(repo);
    await agent.edit("a.js", `${filler(5)}first();\n`);
    await other.edit("a.js", `second();\n${repo.read("a.js")}`);
    await leaveScar(repo, "a.js", 7, { text: "for the first" });
    await leaveScar(repo, "a.js", 1, { text: "for the second" });

    assert.deepEqual((await other.edit("b.js", "b();\n"))!.match(/for the \w+/g), ["for the second"]);
    assert.deepEqual((await other.stop()).reason!.match(/for the \w+/g), ["for the second"]);
    assert.deepEqual((await agent.stop()).reason!.match(/for the \w+/g), ["for the first"]);
    const third = await new Talk(repo).stop();
    assert.deepEqual(third, {
      systemMessage: "Scars wait for the other agent that wrote their lines (2): a.js:2, a.js:9",
    });

    await agent.send("hook-log-event", { hook_event_name: "SessionEnd" });
    assert.deepEqual((await other.stop()).reason!.match(/for the \w+/g), ["for the first"]);
  });

  it("finishes a resolve that a sandbox kept from the git directory, and none that a file spells out", async () => {
    const { id } = await leaveScar(repo, "a.js", 1);
    const tool_response = `Read-only.\n${relayLine({ ids: [id], answer: "It's «fine»." })}\n`;
    const after = (command: string) =>
      agent.send("hook-post-tool", { hook_event_name: "PostToolUse", tool_input: { command }, tool_response });

    await after("cat notes.txt");
    assert.equal(readRecords(repo.path(".git"))[0].state, "open");
    assert.match((await after(`kizu scar resolve ${id}`)).hookSpecificOutput.additionalContext, /Resolved/);
    assert.deepEqual([repo.read("a.js"), readRecords(repo.path(".git"))[0].answer], [filler(5), "It's «fine»."]);
  });

  it("keeps a message of many scars short enough to be read whole", async () => {
    repo.write({
      "a.js": Array.from({ length: 200 }, (_, n) => `// @kizu[ask]: ${"why ".repeat(20)}${n}\nf();\n`).join(""),
    });
    const { reason } = await agent.stop();
    assert.ok(reason!.length < 8000);
    assert.match(reason!, /There are 1\d\d more\. See them with: kizu scar list --mine/);
  });

  it("works in a linked worktree, and names files in full from a subfolder", async () => {
    const linked = new Repo(tempFolder());
    repo.git("worktree", "add", "--quiet", linked.root);
    await leaveScar(linked.write({ "src/c.js": "c();\n" }), "a.js", 1);
    assert.deepEqual(await agent.stop(), {});
    assert.ok((await agent.stop({ cwd: linked.path("src") })).reason!.includes(`${linked.path("a.js")}:2`));
  });

  it("does nothing outside a repository", async () => {
    assert.equal(await new Talk(new Repo()).edit("a.js", "// @kizu[ask]: why\na();\n"), undefined);
  });
});
