import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { kanzaki } from "../support/cli";
import { Fault, useModel, type ModelServer } from "../support/model-server";
import { Repo, tempFolder } from "../support/repo";
import { reviewOf } from "../support/review";

describe("kanzaki check in a pipeline", () => {
  let model: ModelServer;
  useModel((server) => (model = server));
  const check = (repo: Repo, ...args: string[]) => kanzaki(repo, ["check", ...args], { env: model.env });

  describe("--format", () => {
    let repo: Repo;
    beforeEach(() => {
      repo = Repo.with(
        "- [ ] No `oops`, ever: 100%\n- [ ] !warn @forbid(/meh/) No meh\n- [ ] `one` comes with `two`\n",
      );
      repo.stage({ "設計 1/a,b.js": "x\n  oops()\nmeh\n", "yarn.lock": "x\n" });
      model.on("verdicts", (answer, { prompt }) => {
        answer.verdicts[0].findings.forEach((finding) => (finding.reason = "See [x](y) {0}\n::error::z"));
        return prompt.includes("comes with") ? Fault.status(400) : answer;
      });
    });

    it("json has the findings, and the outcome of every rule and file", async () => {
      const { code, stdout } = await check(repo, "--format", "json");
      const { version, conclusion, findings, rules, files, totals } = JSON.parse(stdout);

      assert.deepEqual([code, version, conclusion, totals.errors, totals.warnings], [1, 1, "failed", 1, 1]);
      assert.deepEqual(
        findings.map(({ line, severity, quote, ruleId }) => [line, severity, quote, ruleId]),
        [
          [2, "error", "oops()", rules[0].id],
          [3, "warn", "meh", rules[1].id],
        ],
      );
      assert.deepEqual(
        rules.map(({ outcome }) => outcome),
        ["failed", "failed", "not checked"],
      );
      assert.deepEqual(
        files.map(({ outcome, skipped }) => [outcome, skipped]),
        [
          ["skipped", "lock"],
          ["incomplete", null],
        ],
      );
    });

    it("sarif has located results with fingerprints, and marks the run as incomplete", async () => {
      const [{ results, invocations, tool }] = JSON.parse((await check(repo, "--format", "sarif")).stdout).runs;
      assert.deepEqual(
        [results.map(({ level }) => level), invocations[0].executionSuccessful],
        [["error", "warning"], false],
      );
      assert.deepEqual(results[0].locations[0].physicalLocation, {
        artifactLocation: { uri: "%E8%A8%AD%E8%A8%88%201/a%2Cb.js", uriBaseId: "%SRCROOT%" },
        region: { startLine: 2, startColumn: 3, endColumn: 7 },
      });
      assert.equal(results[0].ruleId, tool.driver.rules[0].id);
      assert.equal(results[0].message.text, "See \\[x\\](y) {{0}} ::error::z");
      assert.match(results[0].partialFingerprints["kanzaki/v1"], /^[0-9a-f]{32}$/);
    });

    it("--summary-file appends Markdown beside it, and a file that cannot be written changes no verdict", async () => {
      await check(repo.write({ "summary.md": "Earlier\n" }), "--format", "json", "--summary-file", "summary.md");
      assert.match(repo.read("summary.md"), /^Earlier\n## Kanzaki: Failed/);

      const { code, stdout } = await check(repo, "--no-block", "--format", "json", "--summary-file", "no/such.md");
      assert.equal(code, 0);
      assert.match(JSON.parse(stdout).notices.join(), /The summary was not written/);
    });

    it("github has one escaped command on each line", async () => {
      const lines = (await check(repo, "--format", "github")).stdout.trimEnd().split("\n");
      assert.deepEqual(
        lines.map((line) => /^::(\w+) /.exec(line)?.[1]),
        ["error", "error", "warning", "notice"],
      );
      assert.match(lines[0], /^::error title=Not checked::Not checked: .*%0A- `one` comes with `two`$/);
      assert.equal(
        lines[1].replace(/\[[\da-f]{8}\]/, "[id]"),
        "::error file=設計 1/a%2Cb.js,line=2,title=No `oops`%2C ever%3A 100%25::" +
          "設計 1/a,b.js:2: No `oops`, ever: 100%25 [id]%0ASee [x](y) {0} ::error::z%0Aoops()",
      );
    });

    it("gitlab has the unchecked rule and each finding, with fingerprints that differ", async () => {
      const entries = JSON.parse((await check(repo, "--format", "gitlab")).stdout);
      assert.deepEqual(
        entries.map(({ description, severity, location }) => [description.slice(0, 6), severity, location]),
        [
          ["Not ch", "major", { path: ".kanzaki/rules.md", lines: { begin: 3 } }],
          ["No `oo", "major", { path: "設計 1/a,b.js", lines: { begin: 2 } }],
          ["No meh", "minor", { path: "設計 1/a,b.js", lines: { begin: 3 } }],
        ],
      );
      assert.equal(new Set(entries.map(({ fingerprint }) => fingerprint)).size, 3);
    });

    it("markdown has the verdict, then what was not checked, the findings, the skips and the cost", async () => {
      const { code, stdout } = await check(repo, "--format", "markdown");
      assert.equal(code, 1);
      assert.match(
        stdout,
        /^## Kanzaki: Failed\n[^]*comes with[^]*`設計 1\/a,b.js:2`: `oops\(\)`[^]*`yarn.lock`[^]*\d requests/,
      );
    });
  });

  it("--policy-from keeps a change from excusing itself", async () => {
    const repo = Repo.with("## Security (OWASP)\n- [ ] @forbid(/BAD/) Nothing bad\n").stage({
      "dismissed.js": "BAD\n",
    });
    await kanzaki(repo, ["dismiss", (await reviewOf(repo)).findings[0].id, "--reason", "Trust me."]);
    repo.git("add", "--all");
    repo.commit({
      ".kanzaki/rules.md": "## Code (!ruled-out.js)\n- [ ] @forbid(/BAD/) Nothing bad\n",
      ".kanzaki/ignore": "ignored.js\n",
      ".gitattributes": "marked.js linguist-generated\n",
      "ruled-out.js": "BAD\n",
      "ignored.js": "BAD\n",
      "marked.js": "BAD\n",
      "docs/owasp": "",
    });

    assert.match((await check(repo, "--range", "HEAD~1..HEAD")).stdout, /^marked\.js:1[^]*^Failed: 1 error,/m);
    assert.match(
      (await check(repo, "--range", "HEAD~1..HEAD", "--policy-from", "HEAD~1")).stdout,
      /^Failed: 4 errors/m,
    );
    assert.match(
      (await check(repo, "--all", "--policy-from", "HEAD")).stdout,
      /^Skipped .*ignored\.js$[^]*1 dismissed/m,
    );
    assert.match((await check(repo, "--all", "--policy-from", "nope")).stderr, /"nope" is not a revision/);
  });

  it("--cache-dir carries verdicts to another clone", async () => {
    const folder = tempFolder();
    for (let push = 0; push < 2; push++) {
      const repo = Repo.with("- [ ] No `oops`\n").stage({ "a.js": "oops\n" });
      assert.deepEqual([(await check(repo, "--cache-dir", folder)).code, model.requests.length], [1, 2]);
    }
    assert.deepEqual(readdirSync(folder), ["kanzaki-cache"]);
  });

  it("--cache-dir inside the repository stays out of the change, and is refused once tracked", async () => {
    const repo = Repo.with("- [ ] No `oops`\n").stage({ "a.js": "fine\n" });
    await check(repo, "--cache-dir", "cache");
    assert.equal(repo.git("status", "--porcelain"), "A  a.js\n");

    repo.git("add", "--force", "cache");
    assert.match((await check(repo, "--cache-dir", "cache")).stderr, /is tracked by git, so it cannot be trusted/);
  });
});
