import assert from "node:assert/strict";
import { Fault, useModel, type ModelServer } from "../../../support/model-server";
import { Repo } from "../../../support/repo";
import { locations, outcomes, reviewOf } from "../../../support/review";

const BEFORE = "function old() {}\ncheck(user);\nlast();\n";
const AFTER = "function old() {}\nlast();\nif (a) {\n    run(a,  b);\n}\nother();\n    run(a,  b);\n";

describe("anchoring", () => {
  let model: ModelServer;
  let repo: Repo;
  useModel((server) => (model = server));
  beforeEach(() => {
    repo = Repo.with("- [ ] @file Be careful\n", { "src/a.js": BEFORE }).stage({
      "src/a.js": AFTER,
      "src/b.js": "b();\n",
    });
  });

  function claim(finding: object) {
    model.on("verdicts", () => ({
      verdicts: [{ rule: "R1", findings: [{ path: "src/a.js", line: 4, reason: "Careless.", ...finding }] }],
    }));
  }
  function rule(ruling: object) {
    model.on("rulings", () => ({
      rulings: [{ finding: "F1", path: "", line: 0, quote: "", reason: "Looked again.", ...ruling }],
    }));
  }

  const sure: [string, object, string][] = [
    ["a leading plus", { quote: "+    run(a,  b);" }, "src/a.js:4"],
    ["the listing's line number", { quote: "4+    run(a,  b);" }, "src/a.js:4"],
    ["changed spacing", { quote: "run(a, b);" }, "src/a.js:4"],
    ["a wrong line number, by the nearest match", { quote: "run(a, b)", line: 40 }, "src/a.js:7"],
    ["several lines, by the first that changed", { quote: "last();\n+if (a) {\n+  run(a, b);" }, "src/a.js:3"],
    ["a removed line, where it stood", { quote: "-check(user);" }, "src/a.js:2"],
    ["a diff's prefix on the path", { quote: "other();", path: "b/src/a.js" }, "src/a.js:6"],
    ["a path without its folder", { quote: "other();", path: "a.js" }, "src/a.js:6"],
  ];
  for (const [name, finding, location] of sure) {
    it(`places a quote with ${name}`, async () => {
      claim(finding);
      assert.deepEqual([locations(await reviewOf(repo, model)), model.asked("rulings").length], [[location], 0]);
    });
  }

  const doubtful: [string, object, string][] = [
    ["whose quote is nowhere, at its file", { quote: "invented()" }, "src/a.js"],
    ["on an untouched line", { quote: "function old" }, "src/a.js:1"],
    ["with an unknown path, at its rule", { path: "nowhere.js", quote: "invented()" }, ".kanzaki/rules.md:1"],
    ["with an unknown path, where its quote is", { path: "nowhere.js", quote: "other();" }, "src/a.js:6"],
  ];
  for (const [name, finding, location] of doubtful) {
    it(`takes a second look at a finding ${name}, and keeps it in doubt`, async () => {
      claim(finding);
      assert.deepEqual([locations(await reviewOf(repo, model)), model.asked("rulings").length], [[location], 1]);
      assert.deepEqual(locations(await reviewOf(repo, model)), [location]);
    });
  }

  it("drops a claim on a file that the rule does not cover, but not one that only has that file's path wrong", async () => {
    repo.write({ ".kanzaki/rules.md": "## A (a.js)\n- [ ] @file Be careful\n## B (b.js)\n- [ ] @file Be kind\n" });
    const review = async (quote: string) => {
      const findings = [{ path: "src/b.js", line: 1, quote, reason: "Careless." }];
      model.on("verdicts", () => ({
        verdicts: [
          { rule: "R1", findings },
          { rule: "R2", findings: [] },
        ],
      }));
      return outcomes(await reviewOf(repo, model, { cache: false, env: { KANZAKI_CONCURRENCY: "1" } }));
    };
    assert.deepEqual(await review("b();"), ["passed", "passed"]);
    assert.deepEqual(await review("other();"), ["failed", "passed"]);
  });

  it("keeps a finding when the second look fails, and looks again next time", async () => {
    claim({ quote: "invented()" });
    for (const failure of [Fault.status(400), {}, { rulings: [] }]) {
      model.on("rulings", () => failure);
      assert.deepEqual(outcomes(await reviewOf(repo, model)), ["failed"]);
    }

    rule({ stands: false });
    assert.deepEqual(outcomes(await reviewOf(repo, model)), ["passed"]);
  });

  it("does not pass a rule that the model was unsure of, once its only finding is overturned", async () => {
    const findings = [{ path: "src/b.js", line: 1, quote: "invented()", reason: "Careless." }];
    model.on("verdicts", () => ({
      verdicts: [{ rule: "R1", findings }],
      lookups: [{ rule: "R1", for: "src/b.js", kind: "file", target: "src/b.js" }],
    }));
    rule({ stands: false });
    assert.deepEqual(outcomes(await reviewOf(repo, model)), ["not checked"]);
  });

  it("lists what the second look overturns, from the cache too", async () => {
    claim({ quote: "invented()" });
    rule({ stands: false });
    for (let run = 0; run < 2; run++) {
      const { findings, overturned } = await reviewOf(repo, model);
      assert.deepEqual(
        [findings, overturned.map(({ finding, reason }) => [finding.reason, reason])],
        [[], [["Careless.", "Looked again."]]],
      );
      assert.equal(model.requests.length, 2);
    }
  });

  it("moves a finding to the line that the second look gives", async () => {
    claim({ quote: "invented()" });
    rule({ stands: true, path: "src/a.js", line: 6, quote: "other();" });
    assert.deepEqual(locations(await reviewOf(repo, model)), ["src/a.js:6"]);
  });

  it("verifies sure findings on request, without judging again", async () => {
    claim({ quote: "other();" });
    rule({ stands: false });
    assert.deepEqual(outcomes(await reviewOf(repo, model)), ["failed"]);
    assert.deepEqual(outcomes(await reviewOf(repo, model, { verify: true })), ["passed"]);
    assert.deepEqual(
      model.requests.map(({ task }) => task),
      ["verdicts", "rulings"],
    );
  });
});
