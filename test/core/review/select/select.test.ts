import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { symlinkSync } from "node:fs";
import { useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo } from "../../../support/repo";
import { locations, outcomes, reviewOf, skips } from "../../../support/review";
import { needsUnix } from "../../../support/unix";

const PATTERN = "- [ ] @forbid(/BAD/) Nothing bad\n";
const MINIFIED = `${"var a=1;".repeat(300)}BAD\n`;

describe("selecting files", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("skips what no person wrote, each with its reason, and names it to the model", async () => {
    const reasons = {
      "api.ts": "generated",
      "app.min.js": "minified",
      blob: "binary",
      "bundle.js": "minified",
      "logo.png": "binary",
      "package-lock.json": "lock",
      "vendor/x.js": "ignored",
    };
    const repo = Repo.with("- [ ] No `BAD`\n", {
      ".gitattributes": "api.ts linguist-generated\n",
      ".kanzaki/ignore": "vendor/\n",
    });
    repo.stage({
      ...Object.fromEntries(Object.keys(reasons).map((path) => [path, "BAD\n"])),
      blob: "BAD\0\x01\x02\0",
      "bundle.js": MINIFIED,
      "a.js": "x\n",
    });

    const result = await reviewOf(repo, model);
    assert.deepEqual(skips(result), { "a.js": undefined, ...reasons });
    assert.deepEqual(result.findings, []);
    Object.keys(reasons).forEach((path) => assert.ok(model.sent.includes(path), path));
  });

  it("reviews tests, docs, long prose, a file that calls itself generated, and one that gains a long line", async () => {
    const repo = Repo.with(PATTERN, { "hand.js": "x\n" }).stage({
      "docs/long.md": MINIFIED,
      "hand.js": `x\n${MINIFIED}`,
      "marked.js": "// @generated DO NOT EDIT\nBAD\n",
      "test/a.test.js": "BAD\n",
    });
    assert.deepEqual(locations(await reviewOf(repo)), [
      "docs/long.md:1",
      "hand.js:2",
      "marked.js:2",
      "test/a.test.js:1",
    ]);
  });

  it("brings back a file that a heading spells out, but not by a wide glob, and never a secret", async () => {
    const repo = Repo.with("## A (package-lock.json, .env, *.lock, *.js)\n- [ ] No `BAD`\n", {
      ".gitattributes": "package-lock.json -diff\n",
      "package-lock.json": "BAD old\n",
    });
    repo.stage({ "package-lock.json": "BAD old\nBAD\n", "yarn.lock": "BAD\n", ".env": "BAD\n", "a.min.js": "BAD\n" });
    assert.deepEqual(locations(await reviewOf(repo, model)), ["package-lock.json:2", "yarn.lock:1"]);
  });

  it("shows the model a secret file's name only, and quotes none of it", async () => {
    const repo = Repo.with(`- [ ] No \`oops\`\n- [ ] \`a\` comes with \`b\`\n${PATTERN}`, {
      ".env.local": `${filler(5)}KEY=moved-value\n`,
    });
    repo.git("mv", ".env.local", "notes.txt");
    const result = await reviewOf(
      repo.stage({ ".env": "BAD=hunter2\n", "keys/id_rsa": "hunter2\n", ".env.example": "KEY=shown\n" }),
      model,
    );

    assert.deepEqual(
      result.findings.map(({ path, line, quote }) => [path, line, quote]),
      [[".env", 1, undefined]],
    );
    assert.equal(skips(result)["notes.txt"], "secret");
    assert.doesNotMatch(model.sent, /hunter2|moved-value/);
    model.asked("verdicts").forEach(({ prompt }) => assert.match(prompt, /KEY=shown[^]*keys\/id_rsa/));
  });

  it("withholds a private key that was pasted into an ordinary file, and reviews the rest", async () => {
    const pem = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
      type: "sec1",
      format: "pem",
    }) as string;
    const repo = Repo.with("- [ ] No `oops`\n- [ ] @forbid(/PRIVATE KEY/) No keys\n");
    const result = await reviewOf(
      repo.stage({ deploy: `${pem}oops\n`, "account.json": `${JSON.stringify({ key: pem })}\n` }),
      model,
    );

    const shown = model.sent + result.findings.map(({ quote }) => quote).join();
    pem
      .split("\n")
      .filter((row) => /^[\w+/]/.test(row))
      .forEach((row) => assert.ok(!shown.includes(row), row));
    assert.ok(locations(result).includes("deploy:6"));
  });

  it("withholds both keys when one replaces another", async () => {
    const [old, next] = [0, 1].map(
      () =>
        generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "sec1", format: "pem" }) as string,
    );
    await reviewOf(Repo.with("- [ ] No `oops`\n", { "values.yaml": old }).stage({ "values.yaml": next }), model);
    assert.deepEqual(
      (old + next).split("\n").filter((row) => /^[\w+/]/.test(row) && model.sent.includes(row)),
      [],
    );
  });

  it("takes a copy of a secret file for a secret, and a template or code for none", async () => {
    const secrets = [
      ".env copy",
      ".env 2",
      ".env~",
      "prod.env.bak",
      "app.env.local",
      "key copy.pem",
      "id_rsa.old",
      ".flaskenv",
      "terraform.tfvars",
    ];
    const others = [".env.example", ".env.sample.bak", ".env.d.ts", "app.env.example", "id_rsa.pub", ".environment"];
    const result = await reviewOf(
      Repo.with(PATTERN).stage(Object.fromEntries([...secrets, ...others].map((path) => [path, "x\n"]))),
    );
    assert.deepEqual(
      result.files.filter(({ skip }) => skip).map(({ path }) => path),
      secrets.sort(),
    );
  });

  it("fits a whole-change rule beside hundreds of ignored files", async () => {
    const vendored = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`vendor/${index}.js`, ""]));
    const repo = Repo.with("- [ ] `one` comes with `two`\n", { ".kanzaki/ignore": "vendor/\n" }).stage({
      ...vendored,
      "a.js": "x\n",
    });
    assert.deepEqual(outcomes(await reviewOf(repo, model, { env: { KANZAKI_CONTEXT_TOKENS: "4096" } })), ["passed"]);
    assert.match(model.sent, /600 files in "vendor\/"/);
  });

  it("keeps back a file that is encrypted in git and plain on disk", async () => {
    const repo = Repo.with("- [ ] No `oops`\n", { ".gitattributes": "prod.yml filter=git-crypt\n" }).write({
      "prod.yml": "hunter2\n",
    });
    assert.deepEqual(skips(await reviewOf(repo, model, { source: { kind: "working-tree" } })), {
      "prod.yml": "secret",
    });
  });

  it("does not pass a rule over a file too large to read", async () => {
    const result = await reviewOf(Repo.with(PATTERN).stage({ "dump.sql": "x\n".repeat(10_000_001) }));
    assert.deepEqual([outcomes(result), skips(result)], [["not checked"], { "dump.sql": "oversized" }]);
  });

  it("says when the change edits its own rules, and does not review them", async () => {
    const result = await reviewOf(
      Repo.with(PATTERN).stage({ ".kanzaki/rules.md": `${PATTERN}\nBAD\n`, ".kanzaki/hidden.js": "BAD\n" }),
    );
    assert.deepEqual(locations(result), [".kanzaki/hidden.js:1"]);
    assert.deepEqual(result.notices, ["This change edits what it is reviewed by: .kanzaki/rules.md"]);
  });

  it("refuses more content than the limit before any request, counting each file once", async () => {
    const repo = Repo.with("- [ ] No `one`\n- [ ] @state No `two`\n- [ ] `three` comes with `four`\n").stage({
      "a.js": `${"x".repeat(999)}\n`,
      "yarn.lock": filler(500),
    });
    await assert.rejects(reviewOf(repo, model, { maxBytes: 999 }), /1000 bytes to review, and the limit is 999/);
    assert.equal(model.requests.length, 0);
    assert.deepEqual(outcomes(await reviewOf(repo, model, { maxBytes: 1000 })), ["passed", "passed", "passed"]);
  });
});

describe("selecting rules", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("asks a rule only about the files that its globs and @when take", async () => {
    const repo = Repo.with("## Code (*.js)\n- [ ] @when(/fetch/) No `oops`\n## Styles (*.css)\n- [ ] No `red`\n");
    const result = await reviewOf(
      repo.stage({ "a.js": "fetch(oops)\n", "b.js": "oops\n", "c.md": "fetch oops\n" }),
      model,
    );
    assert.deepEqual([locations(result), outcomes(result)], [["a.js:1"], ["failed", "not applicable"]]);
    assert.deepEqual(skips(result), { "a.js": undefined, "b.js": "no-rule", "c.md": "no-rule" });
  });

  it("reports a scar that would be committed, with no model and no rule for it", async () => {
    const scar = "// @kizu[ask]: why?\n";
    const repo = Repo.with("# No rules\n", { "old.js": scar }).stage({
      "old.js": `${scar}run();\n`,
      "a.js": `const text = \`\n${scar}\`;\n${scar}run();\n`,
    });
    const result = await reviewOf(repo);
    assert.deepEqual([locations(result), outcomes(result), skips(result)["a.js"]], [["a.js:4"], ["failed"], undefined]);
    assert.deepEqual((await reviewOf(repo, undefined, { source: { kind: "working-tree" } })).findings, []);
  });

  it("applies a group to every file when its bracket names none", async () => {
    const repo = Repo.with(
      `## Security (OWASP)\n${PATTERN}## Build (Makefile)\n- [ ] @forbid(/rm/) Nothing removed\n`,
      { Makefile: "" },
    );
    assert.deepEqual(outcomes(await reviewOf(repo.stage({ "a.js": "BAD rm\n" }))), ["failed", "not applicable"]);
  });

  it("adds a subfolder's rules, context and ignore list for that folder alone", async () => {
    const repo = Repo.with("Root facts.\n- [ ] No `oops`\n", {
      "api/.kanzaki/rules.md": "Api facts.\n## Entry (/main.js)\n- [ ] No `slow`\n",
      "api/.kanzaki/ignore": "/old.js\n",
    });
    await reviewOf(repo.stage({ "main.js": "slow\n" }), model);
    assert.doesNotMatch(model.sent, /Api facts/);

    const result = await reviewOf(
      repo.stage({ "api/main.js": "slow\noops\n", "api/x/main.js": "slow\n", "api/old.js": "oops\n" }),
      model,
    );
    assert.deepEqual(locations(result), ["api/main.js:1", "api/main.js:2"]);
    assert.match(model.requests.at(-1)!.prompt, /Root facts[^]*Api facts/);
  });

  it("sends a rule's detail, and the files that @state names from the index, each once", async () => {
    const repo = Repo.with("- [ ] @state(terms.md) No `oops`\n  Even in comments.\n", { "terms.md": "old\n" });
    await reviewOf(
      repo.stage({ "a.md": "x\n", "terms.md": "staged term\n" }).write({ "terms.md": "disk term\n" }),
      model,
    );
    const [{ prompt }] = model.asked("verdicts");
    assert.equal(prompt.match(/staged term/g)!.length, 1);
    assert.match(prompt, /Even in comments/);
    assert.doesNotMatch(prompt, /disk term/);
  });

  it("consults an ignored file only when the rule spells out its name", async () => {
    const repo = Repo.with("- [ ] @state(docs/*.md, docs/schema.md) No `oops`\n", {
      ".kanzaki/ignore": "docs/\n",
      "docs/customers.md": "Jane\n",
      "docs/schema.md": "columns\n",
    });
    assert.deepEqual((await reviewOf(repo.stage({ "a.js": "x\n" }), model)).consulted, ["docs/schema.md"]);
  });

  it("asks a rule about a file that was moved out of its globs", async () => {
    const repo = Repo.with("", {
      "db/.kanzaki/rules.md": "## Migrations (*.sql)\n- [ ] None is renamed\n",
      "db/1.sql": filler(5),
    });
    repo.git("mv", "db/1.sql", "old.txt");
    await reviewOf(repo, model);
    assert.match(model.asked("verdicts")[0].prompt, /"old.txt": renamed from "db\/1.sql"/);
  });

  it("reads no secret, link or outside file for @state, and says so", async function () {
    needsUnix(this, "links");
    const outside = new Repo().write({ "x.md": "hunter2\n" });
    const repo = Repo.with(`- [ ] @state(.env, link.md, ../*/x.md) No \`oops\`\n`, { ".env": "hunter2\n" });
    symlinkSync(outside.path("x.md"), repo.path("link.md"));
    repo.git("add", "--all");
    const { notices } = await reviewOf(repo.stage({ "a.md": "x\n" }), model);

    assert.doesNotMatch(model.sent, /hunter2/);
    assert.match(notices.join("\n"), /\.\.\/\*\/x\.md\) matches no file[^]*\.env is named[^]*link\.md is named/);
  });

  it("refuses a rules file that leads outside the repository or to a secret", async function () {
    needsUnix(this, "links");
    const outside = new Repo().write({ "rules.md": PATTERN });
    const repo = Repo.empty().stage({ "a.js": "BAD\n", ".env": PATTERN, ".kanzaki/ignore": "" });
    for (const path of [outside.path("rules.md"), ".env", ".git/config"]) {
      await assert.rejects(reviewOf(repo, model, { customRules: { path, trusted: false } }), { code: "unsafe-path" });
    }
    symlinkSync(outside.path("rules.md"), repo.path(".kanzaki/rules.md"));
    await assert.rejects(reviewOf(repo, model), { code: "unsafe-path" });

    const chosen = await reviewOf(repo, model, { customRules: { path: outside.path("rules.md"), trusted: true } });
    assert.deepEqual(locations(chosen), [".env:1", "a.js:1"]);
  });
});
