import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { kanzaki } from "../support/cli";
import { beforeDefect, citeEvidence, RATE_LINE, stagedDefect, TOTAL } from "../support/defect";
import { useModel, type ModelServer } from "../support/model-server";
import type { Repo } from "../support/repo";

describe("the hunt and the context on the command line", () => {
  let model: ModelServer;
  useModel((server) => citeEvidence((model = server)));
  const check = (repo: Repo, ...args: string[]) => kanzaki(repo, ["check", ...args], { env: model.env });

  it("hunts with no rules file, and prints the title, the evidence and the number of minor defects", async () => {
    const repo = stagedDefect();
    const { code, stdout } = await check(repo, "--bugs");
    assert.equal(code, 1);
    assert.match(stdout, /^total.js:3 {2}error {2}Dollars are read as cents {2}\[\w{8}\]\n {4}It is run. It fails.$/m);
    assert.ok(stdout.includes(`\n    see rate.js, line 2: ${RATE_LINE}\n`));
    assert.match(stdout, /^1 minor defect not counted \(-v lists them\)/m);

    const feedback = repo.read(/Feedback for a coding agent: (.*)/.exec(stdout)![1]);
    assert.match(
      feedback,
      /`kanzaki check --bugs`[^]*### \[ERROR\] Dollars are read as cents[^]*Evidence: `rate.js:2`/,
    );
    assert.doesNotMatch(feedback, /--bugs:1/);
    assert.match((await check(repo, "--bugs", "-v")).stdout, /^Minor: A marked line \(total.js, line 4\)$/m);
  });

  it("passes with a minor defect, and never says that there is none", async () => {
    const repo = beforeDefect();
    const minor = await check(repo.stage({ "total.js": TOTAL.replace("BUG", "") }), "--bugs");
    assert.deepEqual([minor.code, /^No serious defect found\.$/m.test(minor.stdout)], [0, true]);
    assert.match((await check(repo.stage({ "total.js": "run();\n" }), "--bugs")).stdout, /^No defect found\.$/m);
  });

  it("puts the title, the evidence and the excerpts in JSON, SARIF and annotations", async () => {
    const repo = stagedDefect();
    const output = async (format: string) => (await check(repo, "--bugs", "--format", format)).stdout;

    const { findings, minor, context } = JSON.parse(await output("json"));
    const { title, trigger, consequence, evidence } = findings[0];
    assert.deepEqual([title, trigger, consequence], ["Dollars are read as cents", "It is run.", "It fails."]);
    assert.deepEqual(evidence, [{ path: "rate.js", line: 2, quote: RATE_LINE }]);
    assert.deepEqual([minor[0].line, context[0].path, context[0].subject], [4, "rate.js", "rateOf"]);

    const [result] = JSON.parse(await output("sarif")).runs[0].results;
    assert.equal(result.relatedLocations[0].physicalLocation.artifactLocation.uri, "rate.js");
    assert.match(await output("github"), /^::error file=total.js,line=3,title=Dollars are read as cents::.*rate.js:2/m);
  });

  it("never names the built-in rule as the file of a defect that has none", async () => {
    const suspicion = { path: "gone.js", line: 1, quote: "", reason: "A BUG.", evidence: [], lookups: [] };
    model.on("suspicions", () => ({ suspicions: [suspicion] }));
    const repo = stagedDefect();
    for (const format of ["text", "sarif", "github"]) {
      const { code, stdout } = await check(repo, "--bugs", "--format", format);
      assert.equal(code, 1);
      assert.doesNotMatch(stdout, /--bugs/);
    }
  });

  it("gives --intent to the hunt and to @intent rules, which do not apply without one", async () => {
    const repo = stagedDefect("- [ ] @intent No `total`\n");
    assert.match((await check(repo)).stdout, /No rule applies/);

    const { stdout } = await check(repo, "--bugs", "--intent", "Add up the basket");
    assert.match(stdout, /error {2}No `total`/);
    for (const task of ["verdicts", "suspicions"]) {
      assert.match(model.asked(task)[0].prompt, /Add up the basket/);
    }
  });

  it("tells an agent to review again with the same intent, and to send no more files", async () => {
    const repo = stagedDefect("- [ ] @intent No `total`\n");
    const { stdout } = await check(repo, "--intent", "Add up\nthe basket", "--changed-files-only");
    const feedback = repo.read(/Feedback for a coding agent: (.*)/.exec(stdout)![1]);
    assert.match(feedback, /`kanzaki check --intent='Add up the basket' --changed-files-only`/);
  });

  it("previews each excerpt with its reason, and sends none when held to the changed files", async () => {
    const repo = stagedDefect();
    const preview = async (...args: string[]) => (await check(repo, "--bugs", "--preview", ...args)).stdout;
    assert.match(await preview(), /^context {3}rate.js, lines 1-3 {2}\(defines rateOf\)$/m);
    assert.doesNotMatch(await preview("--changed-files-only"), /^context/m);
    assert.deepEqual(model.requests, []);

    await check(repo, "--bugs", "--changed-files-only");
    await kanzaki(repo, ["check", "--bugs", "--no-cache"], { env: { ...model.env, KANZAKI_CHANGED_FILES_ONLY: "1" } });
    assert.equal(model.asked("suspicions").length, 2);
    assert.ok(!model.sent.includes(RATE_LINE));
  });

  for (const rules of [undefined, "- [ ] @bugs Nothing breaks\n"]) {
    it(`dismisses a defect ${rules ? "of a rule" : "with no rules file"}, until its line is gone`, async () => {
      const repo = stagedDefect(rules);
      const [, id] = /\[(\w{8})\]/.exec((await check(repo, "--bugs")).stdout)!;
      assert.equal((await kanzaki(repo, ["dismiss", id, "--reason", "Meant"])).code, 0);
      assert.match((await kanzaki(repo, ["dismiss", "--prune"])).stdout, /^0 stale/);

      const { code, stdout } = await check(repo, "--bugs");
      assert.equal(code, 0);
      assert.match(stdout, /1 dismissed/);
      assert.doesNotMatch(stdout, /defect found/);

      await kanzaki(repo.stage({ "total.js": "run();\n" }), ["dismiss", "--prune"]);
      assert.deepEqual(readdirSync(repo.path(".kanzaki/dismissals")), []);
    });
  }
});
