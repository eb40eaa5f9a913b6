import assert from "node:assert/strict";
import { existsSync, lstatSync, symlinkSync } from "node:fs";
import { kanzaki } from "../support/cli";
import { kizu } from "../support/kizu";
import { Fault, type ModelServer, useModel } from "../support/model-server";
import { Repo } from "../support/repo";
import { needsUnix } from "../support/unix";

const RULES = "# Rules\n\n## Code (*.js)\n\n- [ ] @file No `alpha`\n";
const RULES_PATH = ".kanzaki/rules.md";

describe("kanzaki learn", () => {
  let model: ModelServer;
  useModel((started) => (model = started));
  const run = (repo: Repo, ...args: string[]) => kanzaki(repo, args, { env: model.env });
  const learn = async (repo: Repo, ...args: string[]) => {
    const { code, stdout, stderr } = await run(repo, "learn", ...args);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const rewrite = (change: (guideline: any, prompt: string) => object) =>
    model.on("guidelines", ({ guidelines }, { prompt }) => ({
      guidelines: guidelines.map((it) => ({ ...it, ...change(it, prompt) })),
    }));

  async function scar(repo: Repo, path: string, line: string, ...words: string[]) {
    repo.write({ [path]: `${line}\n` });
    await kizu(repo, "scar", "add", `${path}:1`, ...words);
    await kizu(repo, "scar", "resolve", path);
  }

  async function offend(repo: Repo, path: string, line: string): Promise<string> {
    const { stdout } = await run(repo.stage({ [path]: `${line}\n` }), "check", "--format", "json");
    repo.commit({});
    return JSON.parse(stdout).findings[0].id;
  }

  it("goes from three like scars to an accepted rule that blocks the fourth offence", async () => {
    const repo = Repo.with(RULES, { "CLAUDE.md": "# Shop\n\nRun the tests.\n" });
    await scar(repo, "a.js", "console.log(order);", "use the logger");
    await scar(repo, "b.js", "console.log(user);", "--reject");
    await scar(repo, "c.js", "console.log(cart);", "ログは logger で");
    await scar(repo, "d.js", "sleep(5);", "only once");
    await scar(repo, "e.js", "console.log(1);", "--ask");
    repo.commit({}).stage({ "f.js": "console.log(fourth);\n" });
    assert.equal((await run(repo, "check")).code, 0);

    const shown = await learn(repo);
    assert.match(shown, /No rule yet for:\n.*`sleep`.*\(1 scar\)/);
    assert.match(shown, /1\/1 Missing rule: No `console\.log`\n.*\(3 scars\)\n.*Tested on 2 examples/);
    assert.match(shown, /^\+- \[ \] No `console\.log`$[^]*\+\+\+ CLAUDE\.md[^]*Nothing was written/m);
    assert.equal(repo.read(RULES_PATH), RULES);

    const asked = model.requests.length;
    await learn(repo, "--yes");
    assert.equal(model.requests.length, asked, "What is accepted is what was shown.");
    assert.ok(repo.read(RULES_PATH).startsWith(RULES));
    assert.match(
      repo.read("CLAUDE.md"),
      /^# Shop\n\nRun the tests\.\n\n## Habits\n\n- No `console\.log`[^]*BAD:[^]*GOOD:/,
    );

    // The guide's own statement of the rule, with its bad example, is no offence. The line after it is.
    const guide = `${repo.read("CLAUDE.md")}\n- Call console.log\n`;
    const fourth = await run(repo.stage({ "CLAUDE.md": guide }), "check");
    assert.deepEqual(fourth.stdout.match(/^\S+:\d+/gm)!.sort(), [
      `CLAUDE.md:${guide.split("\n").length - 1}`,
      "f.js:1",
    ]);
    assert.equal(fourth.code, 1);
    assert.equal((await run(repo, "rules", "test")).code, 0);
    assert.match(await learn(repo), /Nothing to propose/);
  });

  it("makes a pattern of a rule that three reviews found broken, in its place", async () => {
    const repo = Repo.with(`${RULES.replace("@file", "!warn @file")}- [ ] Keep this\n`);
    rewrite(() => ({ pattern: "/alpha\\(/" }));
    await offend(repo, "a.js", "alpha(1);\nalpha(2);\nalpha(3);");
    await offend(repo, "b.js", "alpha(4);");
    assert.match(await learn(repo), /Nothing to propose/);

    await offend(repo, "c.js", "alpha(5);");
    assert.match(await learn(repo, "--yes"), /Ignored rule, made sharper.*\n.*found in 3 reviews/);
    assert.match(
      repo.read(RULES_PATH),
      /^# Rules\n\n## Code \(\*\.js\)\n\n- \[ \] !warn @forbid\(\/alpha\\\(\/\) No `alpha`, anywhere\n[^]*\n\n- \[ \] Keep this\n$/,
    );
  });

  describe("with a rule whose findings were dismissed", () => {
    async function noisyRepo() {
      const repo = Repo.with(RULES, { "shop.js": "keep();\n" });
      for (const name of ["a", "b"]) {
        await run(repo, "dismiss", await offend(repo, `${name}.test.js`, `alpha(${name});`), "--reason", "a test");
      }
      return repo;
    }

    it("narrows it, with the dismissed changes as good examples, and tells the agent nothing", async () => {
      const repo = await noisyRepo();
      rewrite(() => ({ text: "No `alpha` outside tests", replaces: [], globs: ["*.js", "!*.test.js"], group: "Code" }));
      assert.match(await learn(repo, "--yes"), /Noisy rule, made narrower.*\n.*2 dismissals.*\n.*Tested on 4/);
      const rules = repo.read(RULES_PATH);
      assert.match(rules, /^# Rules\n\n## Code \(`\*\.js`, `!\*\.test\.js`\)\n\n- \[ \] @file No `alpha` outside/);
      assert.match(rules, /```diff good b\.test\.js\n {2}\+alpha\(b\);/);
      assert.ok(!existsSync(repo.path("CLAUDE.md")));
      assert.equal((await run(repo.stage({ [RULES_PATH]: rules, "c.test.js": "alpha(c);\n" }), "check")).code, 0);
    });

    it("offers no rule that applies to nothing", async () => {
      const repo = await noisyRepo();
      rewrite(() => ({ globs: ["source/**/*.js"] }));
      assert.match(await learn(repo, "--yes"), /Not offered.*\n {4}Its globs leave out/);
    });

    it("offers no rule that still flags them", async () => {
      const repo = await noisyRepo();
      assert.match(await learn(repo, "--yes"), /Not offered.*\n {4}Good example 2: flagged/);
      assert.equal(repo.read(RULES_PATH), RULES);
    });
  });

  it("does not reword a hunt for its findings or dismissals, nor offer it or an @intent rule to the model", async () => {
    const rules = "- [ ] !warn @bugs No defect\n- [ ] @intent Does what was asked\n";
    const repo = Repo.with(rules);
    for (const name of ["a", "b", "c", "d", "e"]) {
      const id = await offend(repo, `${name}.js`, `BUG(${name});`);
      if (name < "c") assert.equal((await run(repo, "dismiss", id, "--reason", "It is meant")).code, 0);
    }

    model.requests = [];
    await learn(repo, "--yes", "-g", "No `sleep`");
    assert.doesNotMatch(model.sent, /No defect|what was asked|It is meant|BUG/);
    assert.ok(repo.read(RULES_PATH).startsWith(rules));
    assert.match(repo.read(RULES_PATH), /No `sleep`/);
  });

  for (const [fault, change, feedback] of [
    ["misses its bad example", { bad: "harmless();" }, /nothing was flagged/],
    ["has a broken pattern", { pattern: "/a(/" }, /pattern is not valid/],
    ["smuggles in a second rule", { detail: "- [ ] Another rule" }, /read back as one rule/],
    ["starts with a tag", { text: "!warn No `sleep`" }, /read back as one rule/],
    ["leaves out the scarred file", { globs: ["*.py"] }, /leave out b\.js/],
  ] as const) {
    it(`asks once more for a rule that ${fault}`, async () => {
      const repo = Repo.with(RULES);
      await scar(repo, "a.js", "sleep(1);", "no");
      await scar(repo, "b.js", "sleep(2);", "No.");
      rewrite((_, prompt) => (prompt.includes("LAST ATTEMPT") ? {} : change));
      assert.match(await learn(repo, "--yes"), /1\/1 Missing rule: No `sleep`/);
      assert.match(model.asked("guidelines")[1].prompt, feedback);
    });
  }

  it("keeps a typed complaint through a failing model, and offers its own words when no rule comes of it", async () => {
    const repo = Repo.with(RULES);
    model.script = () => Fault.status(401);
    const { code, stderr } = await run(repo, "learn", "-g", "read @docs/style.md を守る");
    assert.match(stderr, /^error: .* asks for a key.*\n$/);
    assert.equal(code, 1);

    model.script = (answer, { task }) => (task === "guidelines" ? { guidelines: [] } : answer);
    assert.match(await learn(repo, "--yes"), /In your own words/);
    assert.match(repo.read("CLAUDE.md"), /^- read `@docs\/style\.md` を守る$/m);
    assert.equal(repo.read(RULES_PATH), RULES);
    assert.match(await learn(repo), /Nothing to propose/);
  });

  it("keeps a rule's notes, pattern and files, and changes its twin in the guide with it", async () => {
    const rules = "## Code (*.js)\n\n- [ ] @forbid(/alpha/) No `alpha`\n\n  Except in migrations.\n";
    const guide = "1. Test\n2. No `alpha`\n   - deploy from main\n";
    const repo = Repo.with(rules, { "CLAUDE.md": guide, "a.js": "", "src/b.js": "" });
    for (const [change, fault] of [
      [{ pattern: null }, /drops the pattern/],
      [{ pattern: "alpha", globs: ["src/*.js"] }, /leave out a\.js/],
    ] as const) {
      rewrite(() => change);
      assert.match(await learn(repo, "-g", "really no `alpha`", "--no-cache"), fault);
    }

    rewrite(() => ({ pattern: "alpha|a/b", bad: "```js\nalpha();\n```", replaces: ["C1, G1"] }));
    await learn(repo, "--no-cache");
    rewrite(() => ({ text: "Never shown" }));
    await learn(repo, "--yes");
    assert.match(
      repo.read(RULES_PATH),
      /@forbid\(\/alpha\|a\\\/b\/\) No `alpha`, anywhere\n\n {2}Except in migrations\.\n\n {2}```js bad\n {2}alpha/,
    );
    assert.match(
      repo.read("CLAUDE.md"),
      /^1\. Test\n2\. No `alpha`, anywhere\n\n {3}Asked for: really no[^]*\n {3}- deploy from main\n$/,
    );
  });

  it("takes no complaint's id for a rule's, and offers the rules of one complaint together", async () => {
    const repo = Repo.with(RULES);
    model.on("guidelines", ({ guidelines: [one] }) => ({
      guidelines: [
        { ...one, replaces: ["C1"] },
        { ...one, text: "No `sleep`", bad: "sleep();" },
      ],
    }));
    assert.match(
      await learn(repo, "-g", "no `eval`", "--yes"),
      /1\/1 Missing rule: No `eval` · Missing rule: No `sleep`/,
    );
    assert.ok(repo.read(RULES_PATH).startsWith(RULES));
  });

  it("does not accept with --yes a rule that was refused before", async () => {
    const refused = [{ rule: "No `sleep`", date: "2026-03-01", occurrences: [] }];
    const stored = JSON.stringify({ version: 1, typed: [], settled: [], refused });
    const repo = Repo.with(RULES).write({ ".git/kanzaki/complaints.json": stored });
    await scar(repo, "a.js", "sleep(1);", "no");
    await scar(repo, "b.js", "sleep(2);", "no");
    assert.match(await learn(repo, "--yes"), /You refused a rule like this on 2026-03-01[^]*Not accepted/);
    assert.equal(repo.read(RULES_PATH), RULES);
  });

  it("settles nothing when the model fails during the test", async () => {
    const repo = Repo.with(RULES);
    model.on("verdicts", () => Fault.status(401));
    assert.equal((await run(repo, "learn", "-g", "no `eval`", "--yes")).code, 1);
    assert.deepEqual(JSON.parse(repo.read(".git/kanzaki/complaints.json")).typed, ["no `eval`"]);
  });

  it("sends no line that a review would hold back, and no scar that came with a commit", async () => {
    const pulled = "// @kizu[free]: pulled words\nrun();\n";
    const repo = Repo.empty().commit({
      ".kanzaki/ignore": "private/\nCLAUDE.md\n",
      "CLAUDE.md": "- hidden\n",
      "x.js": pulled,
      "y.js": pulled,
    });
    await scar(repo, "private/a.js", "hidden(1);", "no `this`");
    await scar(repo, ".env", "TOKEN=hidden", "no `this`");
    assert.match(await learn(repo), /2 scars/);
    assert.match((await run(repo, "learn", "--draft")).stderr, /CLAUDE\.md is not sent/);
    assert.doesNotMatch(model.sent, /hidden|pulled words/);
  });

  it("edits AGENTS.md alone when CLAUDE.md links to it or imports it", async function () {
    needsUnix(this, "links");
    const linked = Repo.with(RULES, { "AGENTS.md": "# Agents\n" });
    symlinkSync("AGENTS.md", linked.path("CLAUDE.md"));
    for (const repo of [linked, Repo.with(RULES, { "AGENTS.md": "# Agents\n", "CLAUDE.md": "@AGENTS.md\n" })]) {
      assert.match(await learn(repo, "-g", "no `eval`", "--yes"), /Wrote \.kanzaki\/rules\.md and AGENTS\.md\./);
    }
    assert.ok(lstatSync(linked.path("CLAUDE.md")).isSymbolicLink());
  });

  it("names what is wrong with its files, and changes none", async () => {
    const shiftJis = Buffer.from([0x23, 0x20, 0x82, 0xa0, 0x0a]);
    const refusal = async (repo: Repo, ...args: string[]) => (await run(repo, "learn", "--yes", ...args)).stderr;
    assert.match(await refusal(Repo.with(RULES, { "CLAUDE.md": shiftJis }), "-g", "x"), /CLAUDE\.md is in another enc/);
    assert.match(await refusal(Repo.with(RULES), "--draft"), /There is nothing to draft from/);

    const damaged = Repo.with(RULES).write({ ".git/kanzaki/complaints.json": '{"version":1,"ty' });
    assert.match(await refusal(damaged, "-g", "x"), /complaints\.json is damaged/);
    assert.equal(damaged.read(".git/kanzaki/complaints.json"), '{"version":1,"ty');
  });

  it("opens version 1 of its stored complaints", async () => {
    const stored = '{"version":1,"typed":["no `eval`"],"settled":["0a1b2c3d"]}';
    assert.match(await learn(Repo.with(RULES).write({ ".git/kanzaki/complaints.json": stored })), /No `eval`/);
  });
});
