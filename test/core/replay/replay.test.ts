import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { openProject } from "../../../src/core/git/repository";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { replay, type Replay, type ReplayEstimate, type ReplayOptions } from "../../../src/core/replay/replay";
import { ruleNamed } from "../../../src/core/replay/rule-named";
import { totalsOf } from "../../../src/core/replay/tally";
import { dismiss, dismissibleOf, loadAllRules } from "../../../src/core/review";
import { unwrittenRule } from "../../../src/core/rules";
import { Fault, useModel, type ModelServer } from "../../support/model-server";
import { filler, Repo } from "../../support/repo";

const PATTERN = "- [ ] @forbid(/debugger/) No breakpoint\n";
const JUDGED = "- [ ] No `alpha`\n";

/** A commit for each text, in a file of its own. The rules are never committed. */
function history(rules: string, ...texts: string[]): Repo {
  const repo = Repo.empty();
  texts.forEach((text, index) => repo.commit({ [`${index}.js`]: `${text}\n` }));
  return repo.write({ ".kanzaki/rules.md": rules });
}

const outcomesOf = ({ rules }: Replay, index = 0) => rules[index].trials.map(({ outcome }) => outcome);

describe("a replay", () => {
  let model: ModelServer;
  useModel((started) => (model = started));

  async function replayOf(repo: Repo, options: Partial<ReplayOptions> = {}) {
    const project = await openProject(repo.root, { env: repo.env });
    const checklist = await loadAllRules(project);
    const connected = connect(resolveEndpoint({}, model.env)!);
    return replay({ project, checklist, model: connected, confirm: () => true, ...options });
  }

  it("counts a merge and a squash once each, and reads the first commit", async () => {
    const repo = history(PATTERN, "debugger;");
    repo.git("switch", "-qc", "topic");
    repo.commit({ "a.js": "debugger;\n" }).commit({ "b.js": "debugger;\n" });
    repo.git("switch", "-qc", "undone", "main");
    repo.commit({ "c.js": "debugger;\n" }).commit({ "c.js": "fine();\n" });
    repo.git("switch", "-q", "main");
    repo.git("merge", "-q", "--squash", "undone");
    repo.git("commit", "-qm", "Squashed");
    repo.git("merge", "-q", "--no-ff", "-m", "Merged", "topic");

    const found = (await replayOf(repo)).rules[0].trials.map((it) => [
      it.commit.subject,
      ...it.findings.map((f) => f.path),
    ]);
    assert.deepEqual(found, [["Merged", "a.js", "b.js"], ["Squashed"], ["Change", "0.js"]]);
    assert.deepEqual(outcomesOf(await replayOf(repo, { from: "undone", last: 2 })), ["passed", "failed"]);
  });

  it("does not blame the oldest commit of a shallow clone for all that came before it", async () => {
    const origin = history("", "debugger;", "fine();", "debugger;");
    const clone = new Repo();
    clone.git("clone", "-q", "--depth=2", pathToFileURL(origin.root).href, ".");
    const result = await replayOf(clone.write({ ".kanzaki/rules.md": PATTERN }));
    assert.deepEqual(outcomesOf(result), ["failed"]);
    assert.match(result.notices.join(), /shallow/);
  });

  it("says what it will send before it does, asks nothing twice, and keeps only verdicts", async () => {
    const repo = history(JUDGED, "alpha();", "fine();", "alpha(2);");
    const estimates: ReplayEstimate[] = [];
    const confirm = (estimate: ReplayEstimate) => estimates.push(estimate) > 1;

    assert.equal((await replayOf(repo, { confirm })).leftOut, 3);
    assert.equal(model.requests.length, 0);
    const first = await replayOf(repo, { confirm });
    assert.deepEqual(outcomesOf(first), ["failed", "passed", "failed"]);
    assert.deepEqual([estimates[1].requests, first.usage.requests, model.requests.length], [4, 4, 4]);

    assert.deepEqual((await replayOf(repo, { confirm })).rules, first.rules);
    assert.deepEqual([estimates.length, model.requests.length], [2, 4]);
    assert.deepEqual(readdirSync(repo.path(".git/kanzaki")), ["cache"]);
    assert.equal(existsSync(repo.path(".kanzaki/reviews")), false);
  });

  it("gives a commit that is too large its pattern rules, and goes on", async () => {
    const repo = history(PATTERN + JUDGED, "alpha();", `debugger;\n${filler(200)}`);
    const result = await replayOf(repo, { maxBytes: 1000 });
    assert.deepEqual(
      [outcomesOf(result), outcomesOf(result, 1)],
      [
        ["failed", "passed"],
        ["not checked", "failed"],
      ],
    );
    assert.match(result.rules[1].trials[0].reason!, /too large/);
  });

  it("passes no commit that git cannot read", async () => {
    const repo = history(PATTERN, "fine();", "debugger;", "fine(2);");
    const tree = repo.git("rev-parse", "HEAD~2^{tree}").trim();
    rmSync(repo.path(`.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`));
    assert.deepEqual(outcomesOf(await replayOf(repo)), ["passed", "not checked", "not checked"]);
  });

  it("stops asking a model that keeps failing, and passes nothing", async () => {
    model.script = () => Fault.status(401);
    const result = await replayOf(history(JUDGED, ...filler(12).trim().split("\n")));
    assert.equal(totalsOf(result.rules[0]).notChecked, 12);
    assert.ok(model.requests.length <= 6, `${model.requests.length} requests`);
  });

  it("applies today's dismissals, and each folder's own rules", async () => {
    const repo = history("", "debugger;").commit({ "api/a.js": "debugger;\n" });
    const before = await replayOf(repo.write({ "api/.kanzaki/rules.md": PATTERN }));
    assert.deepEqual(outcomesOf(before), ["failed"]);
    dismiss(repo.root, dismissibleOf(before.rules[0].trials[0].findings[0]), "It is a sample");
    const { stopped, dismissed } = totalsOf((await replayOf(repo)).rules[0]);
    assert.deepEqual([stopped, dismissed], [0, 1]);
  });

  it("takes a rule by its line, its place or its words, and never guesses", () => {
    const rules = [
      ["No `any`", ".kanzaki/rules.md", 3],
      ["No `any` in tests", ".kanzaki/rules.md", 4],
      ["Errors are logged", "api/.kanzaki/rules.md", 3],
    ].map(([text, path, line]: any) => unwrittenRule({ kind: "checklist", text, path, line }));
    const indexOf = (name: string) => rules.indexOf(ruleNamed(rules, name, new Repo().root));
    assert.deepEqual(["no any", "4", "api/.kanzaki/rules.md:3", "LOGGED"].map(indexOf), [0, 1, 2, 2]);
    assert.throws(() => indexOf("3"), /2 rules match/);
    assert.throws(() => indexOf("9"), /No rule matches/);
  });
});
