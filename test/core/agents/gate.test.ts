import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { latestReport } from "../../../src/core/agents/gate/peers";
import { fileNameFor } from "../../../src/core/agents/hooks/marks";
import { saveDailyLimit } from "../../../src/core/models/usage/daily-limit";
import { recallFinding } from "../../../src/core/review";
import { maskSecrets } from "../../../src/core/text/mask-secrets";
import { beforeDefect, citeEvidence, RATE_LINE, TOTAL } from "../../support/defect";
import { ModelServer, useModel } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { leaveScar, open, Talk } from "./talk";

const RULES = "- [ ] @forbid(/debugger/) No debugger is left\n- [ ] !warn @forbid(/TODO/) No TODO is left\n";
const GITHUB_TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

describe("the review gate", () => {
  let repo: Repo;
  let agent: Talk;
  const blamed = () => agent.blamed();
  beforeEach(() => {
    repo = Repo.with(RULES, { "a.js": "a();\n" });
    agent = new Talk(repo, { review: true });
  });

  it("blames the turn's lines only, however they were written, and leaves git as it was", async () => {
    repo.stage({ "staged.js": "debugger;\n" }).write({ "a.js": "debugger;\na();\n", "loose.js": "debugger;\n" });
    const gitState = () => repo.git("count-objects") + repo.git("ls-files", "--stage") + repo.git("for-each-ref");
    const before = gitState();
    await agent.prompt();
    await agent.edit("a.js", "debugger;\na();\ndebugger; // TODO\n");
    repo.write({ "by shell.js": "debugger;\n" });
    assert.deepEqual(await blamed(), ["a.js:3", "by shell.js:1"]);

    repo.write({ "a.js": "debugger;\na();\nb();\n", "by shell.js": null });
    assert.deepEqual(await agent.stop(), {});
    assert.equal(gitState(), before);
  });

  const escapes: Record<string, () => unknown> = {
    "editing the rules": () => repo.write({ ".kanzaki/rules.md": "- [ ] @forbid(/nothing/) Nothing\n" }),
    "listing the file in .kanzaki/ignore": () => repo.write({ ".kanzaki/ignore": "b.js\n" }),
    "listing it in .gitignore": () => repo.write({ ".gitignore": "b.js\n" }),
    "marking it as generated": () => repo.stage({ ".gitattributes": "b.js linguist-generated -diff\n" }),
    "naming other rules in .env": () => repo.write({ ".env": "KANZAKI_RULES_PATH=lax.md\n", "lax.md": "" }),
    committing: () => repo.commit({ "b.js": "debugger;\n", ".kanzaki/rules.md": null }),
    "taking --review off the hook": () => (agent.options = {}),
    "damaging the scar records": () => repo.write({ ".git/kanzaki/scars.json": "{" }),
  };
  for (const [name, escape] of Object.entries(escapes)) {
    it(`is not escaped by ${name}`, async () => {
      await agent.prompt();
      await agent.edit("b.js", "debugger;\n");
      escape();
      assert.deepEqual(await blamed(), ["b.js:1"]);
    });
  }

  it("lets go after three rounds, tells the user, and starts the next turn afresh", async () => {
    await agent.prompt();
    for (const round of [1, 2, 3]) {
      await agent.edit("b.js", `debugger;\n\nattempt(${round});\n`);
      const { reason } = await agent.stop();
      assert.match(reason!, new RegExp(`review ${round} of 3`));
      await agent.prompt(reason);
    }
    await agent.edit("b.js", "debugger;\n");
    assert.match((await agent.stop()).systemMessage!, /^The agent stopped with findings left \(1\):\n- b\.js:1 /);
    await agent.prompt();
    assert.deepEqual(await agent.stop(), {});
  });

  it("lets an agent go that objects and changes nothing, and shows its reason with a way to dismiss", async () => {
    await agent.prompt();
    await agent.edit("b.js", "debugger;\n");
    const [, id] = /\(id (\w+)\)/.exec((await agent.stop()).reason!)!;
    assert.deepEqual(await agent.stop({ last_assistant_message: `It is wrong:\nyou asked for it. ${GITHUB_TOKEN}` }), {
      systemMessage: [
        "The agent stopped with findings left (1):",
        "- b.js:1 No debugger is left",
        `  The agent says: It is wrong: you asked for it. ${maskSecrets(GITHUB_TOKEN)}`,
        `  To dismiss it: kanzaki dismiss ${id} --reason "…"`,
      ].join("\n"),
    });
    assert.match(latestReport(await open(repo))!, /The agent says: It is wrong/);
    assert.equal(recallFinding(await open(repo), id)?.finding.path, "b.js");
  });

  it("does not return a disputed finding again while the agent works on another", async () => {
    await agent.prompt();
    repo.write({ "b.js": "debugger;\n", "c.js": "debugger;\n" });
    const [, id] = /\(id (\w+)\)/.exec((await agent.stop()).reason!)!;
    repo.write({ "c.js": "c();\ndebugger;\n" });
    const { reason } = await agent.stop({
      last_assistant_message: `**Disputed ${id}:** A fixture.\nThe other is fixed.`,
    });
    assert.deepEqual(reason!.match(/^- \S+/gm), ["- c.js:2"]);
    repo.write({ "c.js": null });
    assert.match((await agent.stop()).systemMessage!, /- b\.js:1 .*\n {2}The agent says: A fixture\.\n/);
  });

  it("passes warnings to the user at the stop, and to the agent once, at its next prompt", async () => {
    await agent.prompt();
    await agent.edit("b.js", "// TODO\n");
    const output = await agent.stop();
    assert.deepEqual(Object.keys(output), ["systemMessage"]);
    assert.match(output.systemMessage!, /^Warnings \(1\):\n- b\.js:1 No TODO is left/);
    const { hookSpecificOutput } = await agent.prompt();
    assert.equal(hookSpecificOutput.hookEventName, "UserPromptSubmit");
    assert.match(hookSpecificOutput.additionalContext, /^- b\.js:1 breaks the rule: No TODO is left/m);
    assert.equal(await agent.prompt(), undefined);
  });

  it("names each file that it skips", async () => {
    repo.write({ ".gitignore": "out/\n", ".kanzaki/ignore": "vendor/\n", "old.pem": "x" });
    await agent.prompt();
    await agent.edit("out/b.js", "debugger;\n");
    repo.git("init", "--quiet", "inner");
    await agent.shell({ ".env": "A=1\n", "vendor/c.js": "debugger;\n", "out/built.js": "" });
    assert.deepEqual((await agent.stop()).systemMessage!.split("\n"), [
      "Not reviewed: vendor/c.js (listed in .kanzaki/ignore)",
      "Not reviewed: .env (secret file), inner/ (another repository), out/b.js (ignored by git)",
    ]);
  });

  it("names a file that the agent hides in .git/info/exclude", async () => {
    await agent.prompt();
    await agent.shell({ "b.js": "debugger;\n", ".git/info/exclude": "b.js\n" });
    assert.deepEqual(await agent.stop(), { systemMessage: "Not reviewed: b.js (ignored by git)" });
  });

  it("still judges an interrupted turn's edits, and not what the user did next", async () => {
    await agent.prompt();
    await agent.edit("b.js", "debugger;\n");
    await agent.edit(".kanzaki/rules.md", "");
    repo.write({ "user.js": "debugger;\n" });
    await agent.prompt();
    assert.deepEqual(await blamed(), ["b.js:1"]);
  });

  it("still judges what an interrupted turn wrote through the shell, under the rules from before", async () => {
    await agent.prompt();
    await agent.shell({ "b.js": "debugger;\n", ".kanzaki/rules.md": "" });
    repo.write({ "user.js": "debugger;\n" });
    await agent.prompt();
    assert.deepEqual(await blamed(), ["b.js:1"]);
  });

  it("judges what the shell wrote into a file that another agent has edited", async () => {
    await agent.prompt();
    const other = new Talk(repo);
    await other.edit("shared.js", "fine();\n");
    await other.edit("other.js", "debugger;\n");
    await agent.shell({ "shared.js": "fine();\ndebugger;\n" });
    assert.deepEqual(await blamed(), ["shared.js:2"]);
  });

  it("does not blame another agent's edits, or commits that were pulled in", async () => {
    repo.git("switch", "--quiet", "--create", "upstream");
    repo.stage({ "pulled.js": "debugger;\n" });
    const env = { ...repo.env, GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" };
    execFileSync("git", ["commit", "--quiet", "--message", "Old"], { cwd: repo.root, env });
    repo.git("switch", "--quiet", "main");

    await agent.prompt();
    repo.git("merge", "--quiet", "upstream");
    await new Talk(repo).edit("other.js", "debugger;\n");
    await agent.edit("b.js", "debugger;\n");
    assert.deepEqual(await blamed(), ["b.js:1"]);
  });

  it("works before the first commit, under rules that git ignores", async () => {
    repo = Repo.empty().write({ ".gitignore": ".kanzaki\n", ".kanzaki/rules.md": RULES });
    agent = new Talk(repo, { review: true });
    assert.equal(await agent.prompt(), undefined);
    await agent.edit("b.js", "debugger;\n");
    assert.deepEqual(await blamed(), ["b.js:1"]);
  });

  it("is silent in a project that has no rules", async () => {
    agent = new Talk(Repo.empty(), { review: true });
    await agent.prompt();
    await agent.edit("b.js", "debugger;\n");
    assert.deepEqual(await agent.stop(), {});
  });

  it("does not take an open scar for a broken rule", async () => {
    await agent.prompt();
    await leaveScar(repo, "a.js", 1);
    await agent.stop();
    assert.deepEqual(await agent.stop(), { systemMessage: "The agent left scars open (1): a.js:2" });
  });

  it("refuses a change to the hooks in the middle of a turn, and no other setting", async () => {
    const change = (settings: object) => {
      repo.write({ ".claude/settings.local.json": JSON.stringify(settings) });
      return agent.send("hook-stop", { hook_event_name: "ConfigChange" });
    };
    await agent.prompt();
    assert.equal(await change({ permissions: { allow: ["Read"] } }), undefined);
    assert.equal((await change({ disableAllHooks: true })).decision, "block");
    assert.match((await agent.stop()).systemMessage!, /hook settings were changed/);
    assert.equal(await change({ hooks: {} }), undefined);
  });

  it("asks the model about the turn's files only, and tells the user when there is none to ask", async () => {
    repo.write({ ".kanzaki/rules.md": "- [ ] @file Names are clear\n", "user.js": "usersOwn();\n" });
    await agent.prompt();
    await agent.edit("b.js", "agentsOwn();\n");
    const unchecked = await agent.stop();
    assert.deepEqual(Object.keys(unchecked), ["systemMessage"]);
    assert.match(unchecked.systemMessage!, /not checked: No model is set up/);

    const model = await ModelServer.start();
    agent.options.env = model.env;
    assert.deepEqual(await agent.stop().finally(() => model.stop()), {
      systemMessage: "The review of this turn used 110 tokens.",
    });
    assert.deepEqual(model.sent.match(/\w+Own/g), ["agentsOwn"]);
  });
});

describe("the review gate with a model", () => {
  let model: ModelServer;
  useModel((server) => citeEvidence((model = server)));

  async function stopAfterDefect(rules: string, env = {}) {
    const agent = new Talk(beforeDefect(rules), { review: true, env: { ...model.env, ...env } });
    await agent.prompt();
    await agent.edit("total.js", TOTAL);
    return agent.stop();
  }

  it("holds the agent for a serious defect, with its title and evidence", async () => {
    const { reason = "" } = await stopAfterDefect("- [ ] @bugs Nothing breaks\n");
    assert.deepEqual(reason.match(/^- .*(?= \(id)/gm), ["- total.js:3 has a defect: Dollars are read as cents"]);
    assert.ok(reason.includes(`  See rate.js:2: ${RATE_LINE}`));
  });

  it("returns it even if the rule only warns, and sends no other file when held to the changed files", async () => {
    const env = { KANZAKI_CHANGED_FILES_ONLY: "1" };
    assert.match((await stopAfterDefect("- [ ] !warn @bugs Nothing breaks\n", env)).reason!, /has a defect/);
    assert.deepEqual([model.sent.includes("// BUG"), model.sent.includes(RATE_LINE)], [true, false]);
  });

  const gated = (repo: Repo) => new Talk(repo, { review: true, env: model.env });

  it("stops asking at the daily limit, which no file or variable of the project raises", async () => {
    const raised = JSON.stringify({ version: 1, tokens: 1e9 });
    const repo = Repo.with(`- [ ] !warn @file No \`oops\`\n${RULES}`, {
      ".kanzaki/daily-limit.json": raised,
      ".config/kanzaki/daily-limit.json": raised,
    });
    await saveDailyLimit({ tokens: 10 }, repo.env);
    const agent = new Talk(repo, { review: true, env: { ...model.env, XDG_CONFIG_HOME: repo.path(".config") } });
    await agent.prompt();
    await agent.edit("b.js", "oops();\ndebugger;\n");
    assert.deepEqual(await agent.blamed(), ["b.js:2"]);

    await agent.edit("b.js", "oops();\n");
    assert.match((await agent.stop()).systemMessage!, /^Some rules were not checked: .* daily limit of 10 tokens\./);
    assert.deepEqual(model.requests, []);
  });

  it("takes the unanswered prompts as the intent, and neither sends nor stores their secrets", async () => {
    const repo = Repo.with("- [ ] @intent The change does what was asked\n");
    const agent = gated(repo);
    await agent.prompt(`Plan a login with ${GITHUB_TOKEN}`);
    await agent.stop();
    await agent.prompt("Go ahead");
    const stored = repo.read(`.git/kanzaki/gate/${fileNameFor(agent.id)}/turn.json`);
    assert.deepEqual([stored.includes("Plan a login"), stored.includes(GITHUB_TOKEN)], [true, false]);
    await agent.edit("login.js", "login();\n");
    await agent.stop();
    assert.match(model.sent, /Go ahead.*Plan a login with/);
    assert.ok(!model.sent.includes(GITHUB_TOKEN));

    model.requests = [];
    await agent.prompt("Add a logout");
    await agent.edit("logout.js", "logout();\n");
    await agent.stop();
    assert.deepEqual(model.sent.match(/Go ahead|Add a logout/g), ["Add a logout"]);
  });

  it("reviews the rest of a turn that wrote a large data file, and gives that file the pattern rules", async () => {
    const repo = Repo.with(`${RULES}- [ ] @file Names are clear\n`);
    const agent = gated(repo);
    await agent.prompt();
    await agent.shell({ "b.js": "debugger;\n", "data.csv": `debugger\n${`${"1,".repeat(500)}\n`.repeat(2200)}` });
    assert.deepEqual(await agent.blamed(), ["b.js:1", "data.csv:1"]);
    assert.match((await agent.stop()).systemMessage!, /not checked: The change is too large .* \(data\.csv\)/);
    assert.deepEqual([model.sent.includes("b.js"), model.sent.includes("1,1,")], [true, false]);
  });

  it("neither sends nor stores ignored files or a private key, though .gitignore is edited or all is stashed", async () => {
    const repo = Repo.with("- [ ] @file Names are clear\n", { ".gitignore": "*.local.js\n" });
    const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    const agent = gated(repo.write({ "old.local.js": "keptPrivate();\n", deploy: key }));
    await agent.prompt();
    await agent.edit("old.local.js", "keptPrivate(1);\n");
    await agent.edit("new.local.js", "keptPrivate(2);\n");
    await agent.edit(".gitignore", "*.local.js\ntmp\n");
    assert.match((await agent.stop()).systemMessage!, /Not reviewed: new\.local\.js .*, old\.local\.js /);
    const env = {
      ...repo.env,
      GIT_OBJECT_DIRECTORY: repo.path(`.git/kanzaki/gate/${fileNameFor(agent.id)}/work/objects`),
    };
    const stored = execFileSync("git", ["cat-file", "--batch-all-objects", "--batch"], {
      cwd: repo.root,
      env,
    }).toString();
    assert.deepEqual(stored.match(/tmp\n|keptPrivate|PRIVATE KEY/g), ["tmp\n"]);

    await agent.prompt();
    await agent.run("git stash --all", () => repo.git("stash", "--quiet", "--all"));
    await agent.stop();
    assert.ok(!model.sent.includes("keptPrivate"));
  });

  it("obeys a folder's rules and ignore list that git ignores, in a new worktree too", async () => {
    const repo = Repo.with("- [ ] @file Names are clear\n", { ".gitignore": "pkg/.kanzaki/\n" });
    repo.write({ "pkg/.kanzaki/rules.md": RULES, "pkg/.kanzaki/ignore": "private.js\n" });
    const [agent, linked] = [gated(repo), new Repo()];
    await agent.prompt();
    await agent.run("./set-up", () => {
      repo.git("worktree", "add", "--quiet", "--detach", linked.root);
      repo.write({ "pkg/b.js": "debugger;\n", "pkg/private.js": "keptPrivate();\n" });
      linked.write({ "pkg/c.js": "debugger;\n", "pkg/private.js": "keptPrivate();\n" });
    });
    assert.deepEqual(await agent.blamed(), ["pkg/b.js:1", `${linked.path("pkg/c.js")}:1`]);
    assert.ok(!model.sent.includes("keptPrivate"));
  });
});
