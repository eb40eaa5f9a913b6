import assert from "node:assert/strict";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { acceptDraft, itemsOf } from "../../../src/core/draft/accept";
import { draft, draftUpdate, type Draft } from "../../../src/core/draft/draft";
import { sourceWarnings } from "../../../src/core/draft/source-changes";
import { leftOutLines } from "../../../src/core/draft/wording";
import { openProject } from "../../../src/core/git/repository";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { loadAllRules } from "../../../src/core/review";
import { Fault, useModel, type ModelServer } from "../../support/model-server";
import { Repo, tempFolder, type Files } from "../../support/repo";
import { locations, reviewOf } from "../../support/review";
import { GITHUB_TOKEN } from "../../support/secrets";
import { needsUnix } from "../../support/unix";

const RULES_PATH = ".kanzaki/rules.md";
const CODE = { "a.js": "", "a.py": "", "api/a.js": "", "api/a.py": "", "web/a.js": "" };

describe("drafting rules", () => {
  let model: ModelServer;
  let repo: Repo;
  useModel((started) => (model = started));

  const start = (files: Files) => (repo = Repo.empty().commit({ ...CODE, ...files }));
  const options = async () => ({
    project: await openProject(repo.root, { env: repo.env }),
    model: connect(resolveEndpoint({}, model.env)!),
  });
  const drafted = async (...paths: string[]) => draft(await options(), paths);
  const updated = async () => draftUpdate(await options());
  const accept = (it: Draft, taken = itemsOf(it)) => acceptDraft(repo.root, it, taken, { onWritten() {} });
  const scopes = ({ rules }: Draft) => Object.fromEntries(rules.map(({ rule }) => [rule.text, String(rule.globs)]));
  const leftOut = (it: Draft) => leftOutLines(it.leftOut).join("\n");
  const rewrite = (change: (rule: any) => object) =>
    model.on("rules", (reply) => ({ ...reply, rules: reply.rules.map((it) => ({ ...it, ...change(it) })) }));
  async function warnings() {
    const { project } = await options();
    return (await sourceWarnings(project, await loadAllRules(project, undefined))).map((it) => `${it.path}:${it.line}`);
  }

  describe("from convention files", () => {
    it("finds each kind, and keeps its scope", async () => {
      start({
        "CLAUDE.md": "Never `one`.\n\n@docs/imported.md\n",
        "docs/imported.md": "Never `two`.\n",
        "api/AGENTS.md": "Never `three`. See [the style](../docs/style.md).\n",
        "docs/style.md": "Never `four`.\n",
        "docs/manual.md": "Never `unnamed`.\n",
        ".cursor/rules/py.mdc": "---\nglobs: *.py,*.pyi\n---\nNever `five`.\n",
        ".github/instructions/web.instructions.md": '---\napplyTo: "web/**"\n---\nNever `six`.\n',
        ".github/instructions/no.instructions.md": "---\nexcludeAgent: code-review\n---\nNever `excluded`.\n",
        ".claude/rules/api.md": '---\npaths:\n  - "api/*.py"\n---\nNever `seven`.\n',
        ".coderabbit.yaml":
          'reviews:\n  path_instructions:\n    - path: "**/*.js"\n      instructions: Never `eight`.\n',
        "CONTRIBUTING.md": "Never `nine`.\n",
        ".github/pull_request_template.md": "Never `prose`.\n\n- [ ] I never use `ten`\n",
        "vendor/lib/AGENTS.md": "Never `vendored`.\n",
      });
      assert.deepEqual(scopes(await drafted()), {
        "No `one`": "",
        "No `two`": "",
        "No `three`": "/api/**",
        "No `four`": "/api/**",
        "No `five`": "*.py,*.pyi",
        "No `six`": "/web/**",
        "No `seven`": "/api/*.py",
        "No `eight`": "*.js",
        "No `nine`": "",
        "No `ten`": "",
      });
    });

    it("writes what was taken beside the user's rules, and a review then keeps to the scope", async () => {
      const own = "# Ours\r\n\r\n- [ ] @file No `own`\r\n";
      start({ [RULES_PATH]: own, "api/AGENTS.md": "- Never `eval`.\n- Never `sleep`.\n" });
      const made = await drafted();
      await accept(made, itemsOf(made).slice(0, 1));

      assert.ok(repo.read(RULES_PATH).startsWith(own));
      assert.match(repo.read(RULES_PATH), /No `eval` <!-- from api\/AGENTS\.md \w{7} -->\r\n/);
      repo.commit({}).stage({ "a.js": "eval(x);\n", "api/a.js": "sleep(1);\neval(x);\n" });
      assert.deepEqual(locations(await reviewOf(repo, model)), ["api/a.js:2"]);
    });

    it("lets the model narrow a scope, and never widen it", async () => {
      start({ "api/AGENTS.md": "Never `one`.\n", ".cursor/rules/py.mdc": "---\nglobs: api/*.py\n---\nNever `two`.\n" });
      rewrite(() => ({ globs: ["*.py"], example: null }));
      assert.deepEqual(scopes(await drafted()), { "No `one`": "/api/**/*.py", "No `two`": "/api/*.py" });
    });

    it("does not block on soft words, nor on a pattern that today's code matches", async () => {
      const used = Object.fromEntries(["x.js", "y.js", "z.js"].map((path) => [path, "common();\n"]));
      start({ "AGENTS.md": "- Never `eval`.\n- Avoid `sleep`.\n- Never `common`.\n", ...used });
      rewrite(({ text }) => ({ forbid: `/${text.slice(4, -1)}\\(/` }));
      const { rules } = await drafted();
      assert.deepEqual(
        rules.map(({ rule }) => `${rule.kind} ${rule.severity}`),
        ["pattern error", "pattern warn", "pattern warn"],
      );
      assert.match(rules[2].notes[0], /only warns.*x\.js:1/);
    });

    it("accounts for each passage that gave no rule", async () => {
      start({
        "AGENTS.md": "Run make.\n\nNever `missed`.\n\nNever `wrong`.\n\nNever `eval`.\n",
        "GEMINI.md": "Never `eval`!\n",
      });
      model.on("rules", (reply) => ({
        ...reply,
        rules: reply.rules
          .filter(({ text }) => !text.includes("missed"))
          .map((it) => ({ ...it, example: { ...it.example, bad: "eval(x);" } })),
      }));
      const made = await drafted();
      assert.deepEqual(Object.keys(scopes(made)), ["No `eval`"]);
      assert.match(leftOut(made), /failed its test.*\n +AGENTS\.md:5 +No `wrong` \(.*nothing was flagged/);
      assert.match(leftOut(made), /passed over it\n +AGENTS\.md:3 /);
      assert.match(leftOut(made), /asks it already\n +GEMINI\.md:1 /);
      assert.match(leftOut(made), /build or run\n +AGENTS\.md:1 +Run make\./);
    });

    it("offers a rule that the model mends", async () => {
      start({ "AGENTS.md": "Never `eval`.\n" });
      let first;
      model.on("rules", (reply) =>
        first
          ? { rules: [{ ...first, replaces: "F1" }] }
          : { ...reply, rules: [{ ...(first = reply.rules[0]), forbid: "/(/" }] },
      );
      assert.deepEqual(scopes(await drafted()), { "No `eval`": "" });
      assert.equal(model.asked("rules").length, 2);
    });

    it("keeps the model's words from becoming tags or more rules", async () => {
      start({ "AGENTS.md": "Never `one`, `two` or `three`.\n" });
      const changes = [{ text: "@bugs Anything" }, { detail: "- [ ] Another rule" }, { text: "Anything @forbid(/./)" }];
      rewrite(() => ({ example: null, ...changes.pop() }));
      assert.deepEqual(scopes(await drafted()), {});
    });

    it("sends no secret, no ignored file and nothing outside the repository", async function () {
      needsUnix(this, "links");
      const outside = join(tempFolder(), "notes.md");
      writeFileSync(outside, "Never `hidden`.\n");
      start({
        ".gitignore": "local.md\n",
        ".kanzaki/ignore": "private/\n",
        "AGENTS.md": `Never \`eval\`. Use ${GITHUB_TOKEN}.\n\n@local.md\n\nSee private/style.md.\n`,
        "private/style.md": "Never `hidden`.\n",
      }).write({ "local.md": "Never `hidden`.\n" });
      symlinkSync(outside, repo.path("CLAUDE.md"));

      assert.match(leftOut(await drafted()), /Not read\n.*CLAUDE\.md.*\n.*private\/style\.md is not sent/);
      assert.ok(!model.sent.includes("hidden") && !model.sent.includes(GITHUB_TOKEN));
    });

    it("reads only the paths that are given, and names one that is not there", async () => {
      start({ "AGENTS.md": "Never `one`.\n", "docs/style.md": "Never `two`.\n" });
      const made = await drafted("docs");
      assert.deepEqual(scopes(made), { "No `two`": "" });
      await accept(made);
      assert.deepEqual(await warnings(), []);
      await assert.rejects(drafted("doc"), /no document at doc\./);
    });

    it("writes nothing when the model fails, or when no rule is taken", async () => {
      start({ "AGENTS.md": "Never `one`.\n" });
      await accept(await drafted(), []);
      repo.write({ "AGENTS.md": "Never `two`.\n" });
      model.on("verdicts", () => Fault.status(401));
      await assert.rejects(drafted());
      assert.ok(!existsSync(repo.path(".kanzaki")));
    });
  });

  describe("after a source changes", () => {
    beforeEach(async () => {
      start({ "AGENTS.md": "# Guide\n\n- Never `eval`.\n- Never call `sleep` here.\n" });
      await accept(await drafted());
      model.requests = [];
    });

    it("takes no notice of text that is moved or wrapped anew", async () => {
      repo.write({ "AGENTS.md": "# The guide\r\n\r\n* Never call\r\n  `sleep` here.\r\n* Never `eval`.\r\n" });
      assert.deepEqual([await warnings(), await updated(), model.requests], [[], undefined, []]);
    });

    it("warns, proposes the update, and is then quiet", async () => {
      repo.write({ "AGENTS.md": "- Never ever `eval`.\n", "web/CLAUDE.md": "Never `alert`.\n" });
      assert.deepEqual(await warnings(), [`${RULES_PATH}:5`, `${RULES_PATH}:15`, "AGENTS.md:1", "web/CLAUDE.md:1"]);

      await accept((await updated())!);
      assert.deepEqual(repo.read(RULES_PATH).match(/No `\w+`/g), ["No `eval`", "No `alert`"]);
      assert.deepEqual([await warnings(), await updated()], [[], undefined]);
    });

    it("replaces a rule in its place", async () => {
      repo.write({ "AGENTS.md": "- Never `exec`.\n- Never call `sleep` here.\n" });
      rewrite(() => ({ replaces: "G1" }));
      await accept((await updated())!);
      assert.deepEqual(repo.read(RULES_PATH).match(/No `\w+`/g), ["No `exec`", "No `sleep`"]);
    });

    it("does not bring up again what the user left", async () => {
      const before = repo.write({ "AGENTS.md": "- Never `exec`.\n" }).read(RULES_PATH);
      await accept((await updated())!, []);
      assert.deepEqual([repo.read(RULES_PATH), await warnings(), await updated()], [before, [], undefined]);
    });

    it("drafts no rule twice", async () => {
      assert.deepEqual(itemsOf(await drafted()), []);
    });
  });
});
