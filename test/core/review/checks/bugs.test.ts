import assert from "node:assert/strict";
import { openProject } from "../../../../src/core/git/repository";
import { preview } from "../../../../src/core/review";
import { Fault, useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo } from "../../../support/repo";
import { locations, outcomes, reviewOf } from "../../../support/review";

const HUNT = "- [ ] @bugs The change brings in no defect\n";
const fn = (name: string, body: string) => `export function ${name}() {\n  ${body};\n}\n\n`;

describe("the bug hunt", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("counts what is verified as serious, lists what is minor, and drops what is wrong", async () => {
    const repo = Repo.empty().stage({ "a.js": fn("one", "BUG") + fn("two", "NIT") + fn("three", "MAYBE") });
    const result = await reviewOf(repo, model, { bugs: true });
    assert.deepEqual(
      [locations(result), outcomes(result), result.minor.map(({ line }) => line)],
      [["a.js:2"], ["failed"], [6]],
    );
    assert.deepEqual(result.findings[0].defect, {
      title: "A marked line",
      trigger: "It is run.",
      consequence: "It fails.",
    });
    assert.deepEqual(
      model.requests.map(({ task }) => task),
      ["suspicions", "assessments"],
    );
  });

  it("keeps a defect in its file when the model names another", async () => {
    const claim = { path: "gone.js", line: 9, quote: "BUG elsewhere", reason: "", evidence: [], lookups: [] };
    model.on("suspicions", () => ({ suspicions: [claim] }));
    const { findings } = await reviewOf(Repo.empty().stage({ "a.js": "one();\n" }), model, { bugs: true });
    assert.deepEqual(
      findings.map(({ path }) => path),
      ["a.js"],
    );
  });

  it("previews what verifying is likely to add", async () => {
    const project = await openProject(Repo.empty().stage({ "a.js": "one();\n" }).root);
    const { inputTokens, verifyTokens } = await preview({ project, source: { kind: "staged" }, bugs: true });
    assert.ok(verifyTokens > 0 && verifyTokens < inputTokens);
  });

  it("spends nothing until a rule or the flag asks, and keeps to its rule's globs", async () => {
    const files = { "src/a.js": "BUG\n", "b.js": "BUG\n" };
    await reviewOf(Repo.with("- [ ] @forbid(/x/) No x\n").stage(files), model);
    assert.equal(model.requests.length, 0);
    assert.deepEqual(locations(await reviewOf(Repo.with(`## Source (src/)\n${HUNT}`).stage(files), model)), [
      "src/a.js:1",
    ]);
  });

  it("hunts with the flag what the rules leave out, and nothing twice", async () => {
    const repo = Repo.with(`## Source (src/)\n${HUNT}`).stage({ "src/a.js": "BUG\n", "b.js": "BUG\n" });
    assert.deepEqual(locations(await reviewOf(repo, model, { bugs: true })).sort(), ["b.js:1", "src/a.js:1"]);
  });

  it("hunts only what a fix changed, keeps the other findings, and raises none on untouched code", async () => {
    const text = (first: string) => fn("one", first) + fn("two", "BUG(2)") + fn("three", "fine()");
    const repo = Repo.with(HUNT).stage({ "a.js": text("BUG(1)"), "b.js": fn("four", "BUG(4)") });
    const before = await reviewOf(repo, model);

    const late = { path: "a.js", line: 11, quote: "fine()", reason: "BUG", evidence: [], lookups: [] };
    model.on("suspicions", ({ suspicions }) => ({ suspicions: [...suspicions, late] }));
    model.requests = [];
    const after = await reviewOf(repo.stage({ "a.js": text("first();\n  second()") }), model);
    assert.deepEqual(
      after.findings.map(({ id }) => id),
      before.findings.slice(1).map(({ id }) => id),
    );
    assert.deepEqual(locations(after), ["a.js:7", "b.js:2"]);
    assert.deepEqual(
      model.asked("suspicions").map(({ files }) => files.map(({ path }) => path)),
      [["a.js"]],
    );
    assert.equal((await reviewOf(repo, model)).usage.requests, 0);
  });

  it("hunts a caller again when the function that it calls is edited", async () => {
    const repo = Repo.with(HUNT).stage({
      "a.js": `import { readRate } from "./b";\n${fn("one", "readRate()")}`,
      "b.js": fn("readRate", "1"),
    });
    await reviewOf(repo, model);
    await reviewOf(repo.stage({ "b.js": fn("readRate", "2") }), model);
    assert.deepEqual(
      model.requests.at(-1)!.files.map(({ path }) => path),
      ["a.js", "b.js"],
    );
  });

  it("keeps the finding of each of two functions that read the same", async () => {
    const twice = `run(() => {\n  BUG;\n});\n\nother();\n\nrun(() => {\n  BUG;\n});\n`;
    const repo = Repo.with(HUNT).stage({ "a.js": twice });
    for (let run = 0; run < 2; run++) {
      assert.deepEqual(locations(await reviewOf(repo, model)), ["a.js:2", "a.js:8"]);
    }
  });

  it("verifies with what the hunt looked up, and with what the verifier asks for", async () => {
    const repo = Repo.with(HUNT, { "one.md": "First fact.\n", "two.md": "Second fact.\n" }).stage({ "a.js": "BUG\n" });
    const file = (target: string) => [{ kind: "file", target }];
    model.on("suspicions", ({ suspicions }) => ({ suspicions: [{ ...suspicions[0], lookups: file("one.md") }] }));
    model.on("assessments", ({ assessments: [it] }, { prompt }) => ({
      assessments: [
        prompt.includes("Second fact")
          ? { ...it, evidence: [{ path: "one.md", line: 1, quote: "First fact." }] }
          : { ...it, verdict: "unsure", lookups: file("two.md") },
      ],
    }));
    const { findings, usage } = await reviewOf(repo, model);
    assert.deepEqual([findings[0].evidence, usage.requests], [[{ path: "one.md", line: 1, quote: "First fact." }], 3]);
  });

  it("gives the verifier two rounds of its own, and shows it the changed lines that it asks for as a diff", async () => {
    const repo = Repo.with(HUNT, { "b.js": fn("readRate", "before()"), "one.md": "Fact.\n" });
    repo.stage({ "a.js": "BUG\n", "b.js": fn("readRate", "after()") });
    const lookups = [
      { kind: "file", target: "one.md" },
      { kind: "search", target: "Fact" },
      { kind: "definition", target: "readRate" },
    ];
    model.on("suspicions", ({ suspicions }) => ({ suspicions: [{ ...suspicions[0], lookups: [lookups.shift()] }] }));
    model.on("assessments", ({ assessments: [it] }) => ({
      assessments: [lookups.length > 0 ? { ...it, verdict: "unsure", lookups: [lookups.shift()] } : it],
    }));
    assert.deepEqual(outcomes(await reviewOf(repo, model)), ["failed"]);
    assert.match(model.asked("assessments")[2].prompt, /No more can be made[^]*2- {2}before\(\);\n2\+ {2}after\(\);/);
  });

  for (const [name, task, reply] of [
    ["the hunt fails", "suspicions", Fault.status(400)],
    ["the hunt's reply is empty", "suspicions", {}],
    ["the verifier fails", "assessments", Fault.status(400)],
    ["the verifier leaves a suspicion out", "assessments", { assessments: [] }],
    ["the verifier stays unsure", "assessments", { assessments: [{ suspicion: "S1", verdict: "unsure" }] }],
    [
      "the verifier calls the only suspicion a duplicate",
      "assessments",
      { assessments: [{ suspicion: "S1", verdict: "duplicate" }] },
    ],
  ] as const) {
    it(`is not checked when ${name}`, async () => {
      model.on(task, () => reply);
      assert.deepEqual(outcomes(await reviewOf(Repo.with(HUNT).stage({ "a.js": "BUG\n" }), model)), ["not checked"]);
    });
  }

  it("reports a duplicate once, and asks nothing when the review is repeated", async () => {
    model.on("assessments", ({ assessments }) => ({
      assessments: assessments.map((it, index) => (index ? { ...it, verdict: "duplicate" } : it)),
    }));
    const repo = Repo.with(HUNT).stage({ "a.js": fn("one", "BUG(1)") + fn("two", "BUG(2)") });
    for (const requests of [2, 0]) {
      const result = await reviewOf(repo, model);
      assert.deepEqual([locations(result), result.usage.requests], [["a.js:2"], requests]);
    }
    assert.deepEqual(
      locations(await reviewOf(repo.stage({ "a.js": fn("one", "fine()") + fn("two", "BUG(2)") }), model)),
      ["a.js:6"],
    );
  });

  it("reads every line in a small window, and whole files when they are named", async () => {
    const repo = Repo.with(HUNT).stage({ "a.js": `${filler(600)}BUG\n` });
    const env = { KANZAKI_CONTEXT_TOKENS: "8192" };
    assert.deepEqual(locations(await reviewOf(repo, model, { env })), ["a.js:601"]);
    assert.deepEqual(locations(await reviewOf(repo, model, { env, source: { kind: "files", paths: ["a.js"] } })), [
      "a.js:601",
    ]);
  });

  describe("with an intent", () => {
    const RULES = `${HUNT}- [ ] @intent No \`extra\`\n- [ ] @change No \`oops\`\n`;
    const readers = (words: string) =>
      model.requests
        .filter(({ prompt }) => prompt.includes(words))
        .flatMap(({ rules }) => rules.map(({ text }) => text))
        .sort();

    it("shows it to the hunt and to @intent rules alone, and drops no other verdict when it changes", async () => {
      const repo = Repo.with(RULES).stage({ "a.js": "extra\n" });
      assert.deepEqual(outcomes(await reviewOf(repo, model, { intent: "Add tax" })), ["passed", "failed", "passed"]);
      assert.deepEqual(readers("Add tax"), ["No `extra`", "The change brings in no defect"]);
      assert.equal((await reviewOf(repo, model, { intent: "Add VAT" })).usage.requests, 2);
    });

    it("lets a review with none, as a commit hook is, take that hunt", async () => {
      const repo = Repo.with(RULES).stage({ "a.js": "extra\n" });
      await reviewOf(repo, model, { intent: "Add tax" });
      const hook = await reviewOf(repo, model);
      assert.deepEqual([outcomes(hook), hook.usage.requests], [["passed", "not applicable", "passed"], 0]);
    });

    it("takes a range's commit messages, and keeps the hunt when a commit is added", async () => {
      const repo = Repo.with(HUNT).stage({ "a.js": "x\n" });
      repo.git("tag", "base");
      repo.git("commit", "--quiet", "--message", "Add tax");
      const source = { kind: "range", range: "base..HEAD" } as const;
      await reviewOf(repo, model, { source });
      assert.match(model.sent, /INTENT\n"Add tax"/);
      await reviewOf(repo.commit({ "b.js": "y\n" }), model, { source });
      assert.deepEqual(
        model.requests.at(-1)!.files.map(({ path }) => path),
        ["b.js"],
      );
    });
  });
});
