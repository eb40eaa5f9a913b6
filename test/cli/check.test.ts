import assert from "node:assert/strict";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { marked } from "marked";
import { openProject } from "../../src/core/git/repository";
import { connect } from "../../src/core/models/connect";
import { resolveEndpoint } from "../../src/core/models/endpoint";
import { rememberEditorModel } from "../../src/core/setup/editor-verdicts";
import { kanzaki } from "../support/cli";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo, tempFolder } from "../support/repo";
import { reviewOf } from "../support/review";
import { needsUnix } from "../support/unix";

const PATTERN = "- [ ] @forbid(/BAD/) Nothing bad\n";

describe("kanzaki check", () => {
  let model: ModelServer;
  useModel((server) => (model = server));
  const check = (repo: Repo, ...args: string[]) => kanzaki(repo, ["check", ...args], { env: model.env });

  it("prints each finding, then what was skipped, then one line of totals", async () => {
    const repo = Repo.with("- [ ] !warn `メール`をログに出さない\n").stage({
      "設計/a.js": "x\n  log(メール);\n",
      "yarn.lock": "x\n",
    });
    const { code, stdout, stderr } = await check(repo, "--no-emit-feedback");

    assert.deepEqual([code, stderr], [0, ""]);
    assert.equal(
      stdout.replace(/\[\w{8}\]/, "[id]").replace(/[\d.]+ s\n$/, ""),
      `設計/a.js:2  warning  \`メール\`をログに出さない  [id]
    It holds メール.
    > log(メール);

Skipped (lock file): yarn.lock

Passed: 0 errors, 1 warning · 0 rules passed, 1 failed · 1 file reviewed, 1 skipped · 2 requests, 220 tokens, `,
    );
  });

  const exits: [string, string, number[]][] = [
    ["a broken error rule", PATTERN, [1, 1, 0]],
    ["an unchecked error rule", "- [ ] Be good\n", [2, 0, 0]],
    ["both", `${PATTERN}- [ ] Be good\n`, [1, 1, 0]],
    ["warnings, broken or unchecked", "- [ ] !warn @forbid(/BAD/) Nothing bad\n- [ ] !warn Be good\n", [0, 0, 0]],
    ["a format error", "-[ ] Be good\n", [1, 1, 1]],
  ];
  for (const [name, rules, codes] of exits) {
    it(`exits with ${codes.join(", ")} for ${name}: plain, with --allow-incomplete and with --no-block`, async () => {
      const repo = Repo.with(rules).stage({ "a.js": "BAD\n" });
      const runs = await Promise.all(
        [[], ["--allow-incomplete"], ["--no-block"]].map((flags) => kanzaki(repo, ["check", ...flags])),
      );
      assert.deepEqual(
        runs.map(({ code }) => code),
        codes,
      );
    });
  }

  const refusals: [string[], RegExp][] = [
    [["--all", "--working-tree"], /cannot be used with/],
    [["--max-bytes", "lots"], /--max-bytes is "lots"/],
    [["--max-bytes", "2"], /the limit is 2/],
    [["-r", "nope.md"], /nope\.md does not exist/],
    [["-r", "broken.md"], /^error: broken\.md:2:7 .* \[unknown-severity\]\n$/],
    [["--files", "nope.js"], /nope\.js does not exist/],
  ];
  for (const [args, message] of refusals) {
    it(`refuses ${args.join(" ")} before any request`, async () => {
      const repo = Repo.with("- [ ] Be good\n", { "broken.md": "\n- [ ] !err Be good\n" }).stage({ "a.js": "code\n" });
      const { code, stdout, stderr } = await check(repo, ...args);
      assert.deepEqual([code, stdout, model.requests], [1, "", []]);
      assert.match(stderr, message);
    });
  }

  it("says why there was nothing to judge, and what to do without rules", async () => {
    const change = { "a.js": "x\n" };
    const cases: [Repo, number, RegExp][] = [
      [Repo.with(PATTERN), 0, /Nothing is staged/],
      [Repo.with("# Only a title\n").stage(change), 0, /No rules are written/],
      [Repo.with(`## Docs (*.md)\n${PATTERN}`).stage(change), 0, /No rule applies/],
      [Repo.empty().stage(change), 1, /kanzaki init/],
    ];
    for (const [repo, expected, message] of cases) {
      const { code, stdout, stderr } = await check(repo);
      assert.equal(code, expected);
      assert.match(stdout + stderr, message);
    }
  });

  it("takes --files and -r from the current folder, and lists its work with -v", async () => {
    const repo = Repo.empty().write({
      "docs/mine.md": "- [ ] @state(terms.md) No `oops`\n",
      "docs/a.md": "oops\n",
      "terms.md": "x\n",
    });
    const { stdout } = await kanzaki(repo, ["check", "-v", "-m", "tiny", "-r", "mine.md", "--files", "a.md"], {
      cwd: "docs",
      env: model.env,
    });
    assert.match(
      stdout,
      /^docs\/a\.md:1 [^]*Model: tiny[^]*failed +No `oops`[^]*File: docs\/a\.md[^]*Consulted: terms\.md/,
    );
  });

  it("prints a finding while other requests are still open", async () => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    model.on("verdicts", async (answer, { prompt }) => (prompt.includes("comes with") && (await released), answer));
    const repo = Repo.with("- [ ] No `oops`\n- [ ] `one` comes with `two`\n").stage({ "a.js": "oops\n" });

    const { code } = await kanzaki(repo, ["check"], {
      env: model.env,
      onOutput: (text) => text.includes("a.js:1") && release(),
    });
    assert.equal(code, 1);
  });

  it("shows a hostile reason as text, in the terminal and in the feedback file", async () => {
    const reason =
      "::error::x\n::stop-commands::y ##[error]z \x1b[2J\u202e [run](command:evil) <img src=x> ![](http://example.com/x) `";
    model.on("verdicts", () => ({
      verdicts: [{ rule: "R1", findings: [{ path: "a.js", line: 1, quote: "x", reason }] }],
    }));
    const repo = Repo.with("- [ ] Be good\n").stage({ "a.js": "x\x1b]0;title\x07\n" });

    const { stdout } = await check(repo);
    assert.match(stdout, /\[run\]\(command:evil\)/);
    assert.doesNotMatch(stdout, /^\s*::|##\[|(?!\n)[\p{Cc}\u202e]/mu);
    assert.doesNotMatch(await marked(repo.read(/\.kanzaki\/reviews\/\S+/.exec(stdout)![0])), /<a |<img/);
  });

  it("accepts the editor's cached verdicts when it has no model, for identical content only", async () => {
    const repo = Repo.with("- [ ] No `oops`\n").stage({ "a.js": "fine\n" });
    await reviewOf(repo, model);
    assert.equal((await kanzaki(repo, ["check"])).code, 2);

    rememberEditorModel((await openProject(repo.root)).repository!, connect(resolveEndpoint({}, model.env)!));
    assert.equal((await kanzaki(repo, ["check"])).code, 0);
    const edited = await kanzaki(repo.stage({ "a.js": "finer\n" }), ["check"]);
    assert.equal(edited.code, 2);
    assert.match(edited.stdout, /The editor has not reviewed this content/);
  });

  describe("the feedback file", () => {
    const reviews = (repo: Repo) =>
      existsSync(repo.path(".kanzaki/reviews")) ? readdirSync(repo.path(".kanzaki/reviews")) : [];

    it("holds the counts, the instructions, the files, and each finding with its place and its rule", async () => {
      const repo = Repo.with(`## Code (*.js)\n${PATTERN}`).stage({ "a.js": "x\nBAD()\n" });
      await check(repo, "-o");
      const [name] = reviews(repo);
      assert.match(name, /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.md$/);

      const text = repo.read(`.kanzaki/reviews/${name}`);
      const parts = [
        "Errors: 1",
        "Warnings: 0",
        "git add",
        "kanzaki check",
        "[ERROR] Nothing bad",
        "a.js:2",
        "BAD()",
        "Group: Code",
        "*.js",
        "rules.md:2",
        "`a.js` (added)",
      ];
      parts.forEach((part) => assert.ok(text.includes(part), part));
      assert.doesNotMatch(repo.git("status", "--porcelain", "--untracked-files=all"), /reviews/);
    });

    it("is not written without findings, or when turned off", async () => {
      const repo = Repo.with(PATTERN);
      await check(repo.stage({ "a.js": "fine\n" }));
      await check(repo.stage({ "a.js": "BAD\n" }), "--no-emit-feedback");
      assert.deepEqual(reviews(repo), []);
    });

    it("is written again only when it would say something else", async () => {
      const repo = Repo.with(PATTERN).stage({ "a.js": "BAD\n" });
      await check(repo);
      const [first] = reviews(repo);
      assert.ok((await check(repo)).stdout.includes(first));
      assert.deepEqual(reviews(repo), [first]);

      await check(repo.stage({ "a.js": "BAD\nBAD again\n" }));
      assert.equal(reviews(repo).length, 2);
    });

    it("is pruned to the latest fifty, sparing the user's own files", async () => {
      const old = Array.from({ length: 55 }, (_, index) => [
        `.kanzaki/reviews/2020-01-01T00-00-${String(index).padStart(2, "0")}.md`,
        "",
      ]);
      const repo = Repo.with(PATTERN)
        .stage({ "a.js": "BAD\n" })
        .write({ ...Object.fromEntries(old), ".kanzaki/reviews/0-notes.md": "" });
      await check(repo);
      assert.deepEqual(
        [reviews(repo).length, reviews(repo).slice(0, 2)],
        [51, ["0-notes.md", "2020-01-01T00-00-06.md"]],
      );
    });

    it("is never written through a link that leaves the repository", async function () {
      needsUnix(this, "links");
      const outside = tempFolder();
      const repo = Repo.with(PATTERN).stage({ "a.js": "BAD\n" });
      symlinkSync(outside, repo.path(".kanzaki/reviews"));
      const { code, stdout } = await check(repo);
      assert.deepEqual([code, readdirSync(outside)], [1, []]);
      assert.match(stdout, /The feedback file was not written/);
    });
  });
});
