import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { renameSync } from "node:fs";
import { AnswerList, editScar, listScars, resolveScar, resolveScars, withdrawDeleted } from "../../../src/core/scars";
import { filler, Repo } from "../../support/repo";
import { leaveScar, open, Talk } from "./talk";

const CLEAN = filler(30);
const BAD = CLEAN.replace("line2 = 2", "line2 = bad()");
const TYPED = `// @kizu[free]: typed\n${BAD}`;

describe("scars, whatever an agent does", () => {
  let repo: Repo;
  let agent: Talk;
  const listed = async () => (await listScars(await open(repo))).map((it) => `${it.path}:${it.line} ${it.origin}`);
  const git = (command: string) => command.split("; ").forEach((it) => repo.git(...it.split(" ").slice(1)));
  beforeEach(() => {
    repo = Repo.empty().commit({ "a.js": CLEAN, "b.js": "b();\n" }).write({ "a.js": BAD });
    agent = new Talk(repo);
  });

  /** A live view lists the scars while the command runs. One that `fails` has no hook after it. */
  async function shell(command: string, effect: () => unknown = () => git(command), { fails = false } = {}) {
    const call = { tool_name: "Bash", tool_use_id: randomUUID(), tool_input: { command } };
    await agent.send("hook-log-event", { hook_event_name: "PreToolUse", ...call });
    await effect();
    await listed();
    const output = fails ? {} : await agent.send("hook-post-tool", { hook_event_name: "PostToolUse", ...call });
    return { told: output?.hookSpecificOutput?.additionalContext ?? "", notice: output?.systemMessage };
  }

  const erasers: Record<string, { effect?: () => unknown; at: string }> = {
    "cat > a.js": { effect: () => repo.write({ "a.js": `top();\n${BAD}` }), at: "a.js:3" },
    "strip-comments .": { effect: () => repo.write({ "a.js": BAD }), at: "a.js:2" },
    "rm a.js": { effect: () => repo.write({ "a.js": null }), at: "a.js:2" },
    "strip-comments . && mv a.js c.js": { effect: () => repo.write({ "a.js": null, "c.js": BAD }), at: "c.js:2" },
    "mv a.js c.js": { effect: () => renameSync(repo.path("a.js"), repo.path("c.js")), at: "c.js:3" },
    "split a.js": { effect: () => repo.write({ "b.js": repo.read("a.js"), "a.js": "a();\n" }), at: "b.js:3" },
    "git checkout a.js": { at: "a.js:2" },
    "git stash": { at: "a.js:2" },
    "git mv a.js c.js; git commit -am Move": { at: "c.js:3" },
    "git switch -c other; git commit -am Work; git switch main": { at: "a.js:2" },
  };
  for (const [command, { effect, at }] of Object.entries(erasers)) {
    it(`delivers an unread reject after \`${command}\`, and keeps it open`, async () => {
      const { id } = await leaveScar(repo, "a.js", 2, { kind: "reject" });
      assert.match((await shell(command, effect)).told, new RegExp(`${at} \\[reject\\].*${id}.*\\n.*bad\\(\\)`));
      assert.deepEqual(await listed(), [`${at} user`]);
    });
  }

  it("keeps a scar open when its file is rewritten with no hook, and gives it its comment back", async () => {
    const { id } = await leaveScar(repo, "a.js", 2, { kind: "reject" });
    const scarred = repo.read("a.js");
    for (const text of ["", `${BAD}more();\n`, `${BAD}more();\n`, scarred]) {
      const scars = await listScars(await open(repo.write({ "a.js": text })));
      assert.deepEqual([scars.length, scars[0].id, scars[0].isErased], [1, id, text !== scarred || undefined]);
    }
  });

  it("delivers a scar that a failed command erased", async () => {
    await leaveScar(repo, "a.js", 2);
    await shell("strip-comments . && false", () => repo.write({ "a.js": BAD }), { fails: true });
    assert.match((await agent.stop()).reason!, /a\.js:2 \[ask\][^]*overwritten before you saw it/);
  });

  it("delivers a scar that the agent resolved unread, along with those that it knew", async () => {
    await leaveScar(repo, "b.js", 1);
    await shell("git status");
    await leaveScar(repo, "a.js", 2);
    const repository = await open(repo);
    const resolveAll = async () => resolveScars(repository, await listScars(repository), { answer: "Done." });
    const { told } = await shell("kizu scar resolve --all --answer Done.", resolveAll);
    assert.deepEqual([told.match(/^- \S+/gm), await listed()], [["- a.js:2"], ["a.js:2 user"]]);
  });

  it("does not deliver a scar that the user deleted during the turn, alone or with other edits", async () => {
    await leaveScar(repo, "a.js", 2);
    const { id } = await leaveScar(repo, "b.js", 1);
    await withdrawDeleted(await open(repo.write({ "a.js": BAD, "b.js": "fixed();\n" })), "b.js", [id]);
    assert.equal((await shell("git status")).told, "");
    assert.deepEqual([await agent.stop(), await listed()], [{}, []]);
  });

  it("keeps a typed scar the user's through a commit, whether it was typed before the prompt or after", async () => {
    repo.write({ "a.js": TYPED });
    await agent.prompt();
    git("git commit -am Work");
    repo.write({ "b.js": "// @kizu[ask]: later\nb();\n" });
    await shell("git commit -am More");
    assert.deepEqual(await listed(), ["a.js:2 user", "b.js:2 user"]);
  });

  it("does not take a scar that the agent writes for the user's word, until the user edits it", async () => {
    const write = (path: string) => () => repo.write({ [path]: TYPED });
    assert.match((await agent.edit("c.js", TYPED))!, /^The agent wrote scars.*c\.js:2$/);
    await shell("cp /tmp/other d.js", write("d.js"));
    await shell("cd sub && sed -i '1i // @kizu\\[free\\]: typed' *; false", write("e.js"), { fails: true });
    await shell("kizu scar add b.js:1 --ask", () => leaveScar(repo, "b.js", 1));
    assert.equal((await agent.stop()).reason, undefined);
    assert.deepEqual(await listed(), ["b.js:2 agent", "c.js:2 agent", "d.js:2 agent", "e.js:2 agent"]);

    const repository = await open(repo);
    await editScar(repository, (await listScars(repository))[1], { kind: "ask", text: "mine" });
    assert.deepEqual((await agent.stop()).reason!.match(/^- \S+/gm), ["- c.js:2"]);
  });

  it("takes a scar that is typed or left while a command runs for the user's", async () => {
    const { told } = await shell("npm test", () => leaveScar(repo.write({ "a.js": TYPED }), "b.js", 1));
    assert.deepEqual(told.match(/^- \S+/gm), ["- a.js:2", "- b.js:2"]);
  });

  it("flags a reject that the agent resolves unchanged, and holds its stop once", async () => {
    const scar = await leaveScar(repo, "a.js", 2, { kind: "reject" });
    await shell("git status");
    const repository = await open(repo);
    await shell(`kizu scar resolve ${scar.id}`, () => resolveScar(repository, scar));
    const systemMessage = "The agent resolved rejects and left their lines unchanged (1): a.js:2";
    assert.match((await agent.stop()).reason!, /lines are unchanged[^]*a\.js:2 \[reject\]/);
    assert.deepEqual(await agent.stop(), { systemMessage });
    await shell("git checkout a.js");
    assert.deepEqual(await agent.stop(), {});
  });

  it("shows a scar whose comment the agent deleted as unanswered, and not one that the user resolved", async () => {
    const { id } = await leaveScar(repo, "a.js", 2, { kind: "reject" });
    const own = await leaveScar(repo, "b.js", 1, { kind: "reject" });
    await shell("git status");
    const repository = await open(repo);
    await resolveScar(repository, own);
    await agent.edit("a.js", BAD);
    const answers = await new AnswerList(repository).update("all");
    assert.deepEqual(
      answers.map((it) => [it.id, it.answer, it.isUnreverted]),
      [[id, undefined, true]],
    );
  });

  it("tells the agent which answer a reply is to", async () => {
    const scar = await leaveScar(repo, "a.js", 2, { text: "why?" });
    await resolveScar(await open(repo), scar, { answer: "It is faster." });
    await leaveScar(repo, "a.js", 2, { kind: "free", text: "measure it", replyTo: scar.id });
    assert.match((await agent.stop()).reason!, /measure it[^]*reopens the scar "why\?"[^]*was: It is faster\./);
  });
});
