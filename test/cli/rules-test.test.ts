import assert from "node:assert/strict";
import { STARTERS, starterText, type StarterName } from "../../src/core/rules/starters/starters";
import { kanzaki } from "../support/cli";
import { Fault, type ModelServer, useModel } from "../support/model-server";
import { Repo } from "../support/repo";

const fence = (label: string, code: string) => `\n  \`\`\`${label}\n${code.replace(/^/gm, "  ")}\n  \`\`\`\n`;
const rule = (text: string, bad: string, good: string) =>
  `- [ ] ${text}\n${fence("js bad", bad)}${fence("js good", good)}\n`;

describe("kanzaki rules test", () => {
  let model: ModelServer;
  useModel((started) => (model = started));
  const test = (repo: Repo, env: object = model.env) => kanzaki(repo, ["rules", "test"], { env: { ...env } });

  it("judges every example, with no label in view, and asks nothing the second time", async () => {
    const repo = Repo.with(`## Styles (*.css)\n\n${rule("No `alpha`", "alpha();", "omega();")}- [ ] No examples\n`);
    const { code, stdout } = await test(repo);
    assert.match(stdout, /✓ \.kanzaki\/rules\.md:3 {2}No `alpha`\n\n2 examples: 2 right.*\n1 rule without examples/);
    assert.equal(code, 0);
    assert.doesNotMatch(model.sent.split("RULES")[1], /\b(bad|good)\b|css/);

    const asked = model.requests.length;
    assert.equal((await test(repo)).code, 0);
    assert.equal(model.requests.length, asked);
  });

  it("exits 1, and says which way each example was misjudged", async () => {
    const { code, stdout } = await test(Repo.with(rule("No `alpha`", "omega();", "alpha();")));
    assert.match(
      stdout,
      /✗ .*\n {4}Bad example 1: nothing was flagged\.\n {4}Good example 1: flagged\. It holds alpha/,
    );
    assert.equal(code, 1);
  });

  it("keeps each rule to its own examples", async () => {
    const rules = rule("No `alpha`", "alpha();", "gamma();") + rule("No `gamma`", "gamma();", "alpha();");
    assert.match((await test(Repo.with(rules))).stdout, /4 right, 0 misjudged/);
  });

  it("exits 2 when the model fails, and counts no example as right", async () => {
    model.script = () => Fault.status(401);
    const { code, stdout } = await test(Repo.with(rule("No `alpha`", "alpha();", "omega();")));
    assert.match(stdout, /0 right, 0 misjudged, 2 not checked/);
    assert.equal(code, 2);
  });

  it("tests a pattern with no model, in a diff and at a named path", async () => {
    const examples = [
      fence("diff good", "-debugger;\n stay();"),
      fence("diff bad", " stay();\n+debugger;"),
      fence("js good scripts/run.js", "debugger;"),
      fence("js bad src/run.js", "debugger;"),
      fence("ＢＡＤ", "debugger;"),
    ];
    const repo = Repo.with(`## Code (!scripts/**)\r\n\r\n- [ ] @forbid(/debugger/) No stop\n${examples.join("")}`);
    const { code, stdout } = await test(repo, {});
    assert.match(stdout, /5 examples: 5 right/);
    assert.equal(code, 0);
  });

  it("misjudges a bad example that @when does not let through", async () => {
    const { code } = await test(Repo.with(rule("@when(/fetch/) No `alpha`", "alpha();", "fetch();")));
    assert.equal(code, 1);
  });

  it("hunts each example of a @bugs rule alone, and says when a defect was judged minor", async () => {
    const { stdout } = await test(Repo.with(rule("@bugs No defect", "BUG();", "NIT();") + fence("js bad", "NIT(2);")));
    assert.match(stdout, /Bad example 2: its defect was judged minor.*\n\n3 examples: 2 right, 1 misjudged/);
    assert.deepEqual(
      model.asked("suspicions").map(({ files }) => files.length),
      [1, 1, 1],
    );
  });

  it("does not check the examples of an @intent rule, and says why", async () => {
    const { code, stdout } = await test(Repo.with(rule("@intent No `alpha`", "alpha();", "omega();")));
    assert.match(stdout, /has no intent[^]*0 right, 0 misjudged, 2 not checked/);
    assert.deepEqual([code, model.requests], [2, []]);
  });

  for (const name of Object.keys(STARTERS) as StarterName[]) {
    const text = starterText(name);
    it(`finds as many bad as good examples in the starter "${name}"`, async () => {
      model.on("verdicts", (_, { rules }) => ({ verdicts: rules.map(({ id }) => ({ rule: id, findings: [] })) }));
      const [, right, misjudged] = /(\d+) right, (\d+) misjudged, 0 not/.exec((await test(Repo.with(text))).stdout)!;
      assert.ok(Number(right) >= 3 && right === misjudged, `${right} and ${misjudged}`);
    });
  }
});
