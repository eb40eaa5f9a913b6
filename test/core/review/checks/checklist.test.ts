import assert from "node:assert/strict";
import { conclusionOf } from "../../../../src/core/review/result";
import { Fault, useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo } from "../../../support/repo";
import { locations, outcomes, reviewOf } from "../../../support/review";

const ONE_SLOT = { env: { KANZAKI_CONCURRENCY: "1" } };
const TWO_RULES = "- [ ] @file No `oops`\n- [ ] @file No `slow`\n";
const staged = (rules = TWO_RULES) => Repo.with(rules).stage({ "a.js": "fine\noops\n" });
const manyFiles = (count: number, lines: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}.js`, filler(lines, `f${index}_`)]));

const wordRules = (length: number, tag = "") =>
  Array.from({ length }, (_, index) => `- [ ] ${tag}No \`word${index}\`\n`).join("");

describe("judging", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("runs pattern rules with no model, and passes no other", async () => {
    const result = await reviewOf(staged(`- [ ] @forbid(/nope/) No nope\n${TWO_RULES}`));
    assert.deepEqual(
      [outcomes(result), conclusionOf(result)],
      [["passed", "not checked", "not checked"], "incomplete"],
    );
    assert.match(result.rules[1].unchecked[0].reason, /No model is set up/);
  });

  it("asks once more for a rule that the reply left out, and then leaves it unchecked", async () => {
    model.script = ({ verdicts }, { rules }) => ({
      verdicts: verdicts.filter((_, index) => !rules[index].text.includes("slow")),
    });
    const result = await reviewOf(staged(), model, ONE_SLOT);
    assert.deepEqual(outcomes(result), ["failed", "not checked"]);
    assert.deepEqual(
      model.requests[1].rules.map(({ text }) => text),
      ["No `slow`"],
    );

    model.script = (answer) => answer;
    assert.deepEqual(outcomes(await reviewOf(staged(), model)), ["failed", "passed"]);
  });

  const useless = {
    "an empty object": "{}",
    "no verdicts": { verdicts: [] },
    "a verdict without its findings": { verdicts: [{ rule: "R1" }] },
    prose: "Looks good to me!",
    "unfinished thinking": '<think>Maybe {"verdicts":[{"rule":"R1","findings":[]}]}',
    "a refusal": Fault.stopped("refusal", "I cannot help with that."),
    "a cut-off reply": Fault.stopped("length", '{"verdicts":[{"rule":"R1","findings":[]}]}'),
  };
  for (const [name, reply] of Object.entries(useless)) {
    it(`tries once more after ${name}, and never takes it for a pass`, async () => {
      const repo = staged("- [ ] @file No `oops`\n");
      model.script = () => reply;
      const result = await reviewOf(repo, model);
      assert.deepEqual([outcomes(result), model.requests.length], [["not checked"], 2]);

      model.script = (answer) => (model.requests.length === 3 ? reply : answer);
      assert.deepEqual(locations(await reviewOf(repo, model)), ["a.js:2"]);
    });
  }

  it("gives up on a useless model after a handful of requests", async () => {
    model.script = () => "OK";
    const repo = Repo.with("- [ ] No `oops`\n").stage(manyFiles(40, 100));
    const result = await reviewOf(repo, model, { env: { KANZAKI_CONCURRENCY: "1", KANZAKI_CONTEXT_TOKENS: "4096" } });
    assert.deepEqual([outcomes(result), model.requests.length], [["not checked"], 6]);
    assert.match(result.rules[0].unchecked[0].reason, /not the JSON that was asked for/);
  });

  const wrappings = {
    "in a fence": (json: string) => `Here it is:\n\`\`\`json\n${json}\n\`\`\`\nAnything {else}?`,
    "after thinking": (json: string) => `<think>Perhaps {"verdicts": []}</think>\n${json}`,
  };
  for (const [name, wrap] of Object.entries(wrappings)) {
    it(`reads JSON ${name}`, async () => {
      model.script = (answer) => wrap(JSON.stringify(answer));
      assert.deepEqual([locations(await reviewOf(staged(), model, ONE_SLOT)), model.requests.length], [["a.js:2"], 1]);
    });
  }

  it("keeps one of a repeated finding, and tells of one under an unknown rule", async () => {
    const invented = { rule: "R99", findings: [{ path: "a.js", line: 1, quote: "fine", reason: "Invented." }] };
    model.script = ({ verdicts }) => ({ verdicts: [...verdicts, ...verdicts, invented] });
    const repo = staged();
    for (let run = 0; run < 2; run++) {
      const result = await reviewOf(repo, model, ONE_SLOT);
      assert.deepEqual(locations(result), ["a.js:2"]);
      assert.match(result.notices.join(), /Invented/);
    }
  });

  it("takes a rule's text for its id", async () => {
    model.script = ({ verdicts }, { rules }) => ({
      verdicts: verdicts.map((it, index) => ({ ...it, rule: rules[index].text })),
    });
    assert.deepEqual(outcomes(await reviewOf(staged(), model)), ["failed", "passed"]);
  });

  it("finds a violation in the last line of a 1.3 MB change", async () => {
    const result = await reviewOf(Repo.with("- [ ] No `oops`\n").stage({ "big.js": `${filler(55_000)}oops` }), model);
    assert.deepEqual(locations(result), ["big.js:55001"]);
    assert.match(model.sent, /part 1 of \d+/);
  });

  it("plans again in smaller requests when the model's window overflows", async () => {
    const overflow = Fault.status(400, {
      message: "the request exceeds the available context size",
      type: "exceed_context_size_error",
    });
    model.script = (answer, { prompt }) => (prompt.length > 12_000 ? overflow : answer);
    const repo = Repo.with(`${TWO_RULES}- [ ] \`oops\` comes with \`sorry\`\n`).stage({
      ...manyFiles(6, 200),
      "long.js": filler(2000),
      "z.js": "oops\n",
    });
    const result = await reviewOf(repo, model);
    assert.deepEqual(
      [locations(result), outcomes(result)],
      [
        ["z.js:1", "z.js:1"],
        ["failed", "passed", "failed"],
      ],
    );
  });

  it("gives a model with one slot as few requests as fit, and spreads the same work over several slots", async () => {
    const rules = wordRules(12, "@file ");
    const repo = Repo.with(`## Code (*.js)\n${rules}## Docs (*.md)\n- [ ] @file @state No \`oops\`\n`).stage({
      "a.js": "oops\n",
      "a.md": "oops\n",
    });

    assert.deepEqual(locations(await reviewOf(repo, model, { ...ONE_SLOT, cache: false })), ["a.md:1"]);
    assert.equal(model.requests.splice(0).length, 1);
    assert.deepEqual(locations(await reviewOf(repo, model)), ["a.md:1"]);
    assert.ok(model.requests.length > 2 && model.requests.length <= 8);
  });

  for (const [rules, requests] of [
    [3, 1],
    [6, 2],
    [14, 3],
  ]) {
    it(`adds a request only to save a second, so a one-line edit under ${rules} rules makes ${requests}`, async () => {
      await reviewOf(Repo.with(wordRules(rules, "@file ")).stage({ "a.js": "fine\n" }), model);
      assert.equal(model.requests.length, requests);
    });
  }

  it("sorts a checklist of new rules in as few requests as a model judges well", async () => {
    await reviewOf(Repo.with(wordRules(12)).stage({ "a.js": "fine\n" }), model);
    assert.equal(model.asked("perFile").length, 1);
    await reviewOf(Repo.with(wordRules(20)).stage({ "a.js": "fine\n" }), model);
    assert.equal(model.asked("perFile").length, 1 + 2);
  });

  it("stops every request when cancelled", async () => {
    const cancellation = new AbortController();
    const closed = new Promise((resolve) => {
      model.script = () =>
        new Fault((response) => {
          response.on("close", resolve);
          cancellation.abort();
        });
    });
    await assert.rejects(reviewOf(staged(), model, { signal: cancellation.signal }), { name: "AbortError" });
    await closed;
  });

  describe("when an excerpt is not enough", () => {
    const edited = (lines: number) =>
      Repo.with("- [ ] @file No `oops`\n", { "a.js": filler(lines) }).stage({ "a.js": `${filler(lines)}oops\n` });
    const unsure = {
      verdicts: [{ rule: "R1", findings: [] }],
      lookups: [{ rule: "R1", for: "a.js", kind: "file", target: "a.js" }],
    };

    it("asks once more with the whole file, and remembers both answers", async () => {
      const repo = edited(200);
      model.script = (answer, { files }) => (files[0].heading.includes("excerpt") ? unsure : answer);
      for (let run = 0; run < 2; run++) {
        assert.deepEqual([locations(await reviewOf(repo, model)), model.requests.length], [["a.js:201"], 2]);
      }
      assert.deepEqual(
        model.requests.map(({ files }) => files[0].rows.length),
        [11, 201],
      );
    });

    it("leaves the rule unchecked if the whole file does not fit, or does not help", async () => {
      model.script = () => unsure;
      const tooLong = await reviewOf(edited(2000), model, { env: { KANZAKI_CONTEXT_TOKENS: "4096" } });
      assert.match(tooLong.rules[0].unchecked[0].reason, /could not tell/);
      assert.match(model.sent, /const line1 = 1;[^]*only parts are shown/);
      assert.match((await reviewOf(edited(100), model)).rules[0].unchecked[0].reason, /could not tell/);
    });
  });

  describe("a whole-change rule", () => {
    const RULES = "## Code (*.js)\n- [ ] `process.env.LIMIT` comes with `LIMIT=`\n";

    for (const [size, others] of Object.entries({ small: {}, large: manyFiles(30, 150) })) {
      it(`reads past its globs in a ${size} change, and follows a fix in another file`, async () => {
        const repo = Repo.with(RULES).stage({ ...others, "a.js": "process.env.LIMIT\n", ".env.example": "LIMIT=1\n" });
        assert.deepEqual(outcomes(await reviewOf(repo, model)), ["passed"]);

        model.requests = [];
        assert.deepEqual(locations(await reviewOf(repo.stage({ ".env.example": "OTHER=1\n" }), model)), ["a.js:1"]);
        assert.doesNotMatch(model.sent, /f1_1\b/);
        Object.keys(others).forEach((path) => assert.ok(model.asked("verdicts")[0].prompt.includes(path)));
      });
    }

    it("is judged even when no file seems related", async () => {
      const result = await reviewOf(Repo.with(RULES).stage(manyFiles(30, 150)), model);
      assert.deepEqual([outcomes(result), model.asked("verdicts").length], [["passed"], 1]);
    });

    it("gets back a file that narrowing dropped, when the model asks for it", async () => {
      model.on("related", () => ({ related: [{ rule: "R1", paths: [] }] }));
      model.on("verdicts", (answer, { files }) =>
        files.length > 0 ? answer : { ...answer, lookups: [{ rule: "R1", for: "a.js", kind: "file", target: "a.js" }] },
      );
      const repo = Repo.with(RULES).stage({ ...manyFiles(30, 150), "a.js": "process.env.LIMIT\n" });
      assert.deepEqual(locations(await reviewOf(repo, model)), ["a.js:1"]);
    });

    it("shows the second look a blamed file that narrowing dropped", async () => {
      model.on("verdicts", () => ({
        verdicts: [{ rule: "R1", findings: [{ path: "f1.js", line: 1, quote: "invented", reason: "Bad." }] }],
      }));
      await reviewOf(Repo.with(RULES).stage(manyFiles(30, 150)), model);
      assert.deepEqual(
        model.asked("rulings")[0].files.map(({ path }) => path),
        ["f1.js"],
      );
    });

    it("is not checked when its evidence cannot fit", async () => {
      const repo = Repo.with(RULES).stage({ "a.js": `${filler(2000)}process.env.LIMIT\n` });
      assert.deepEqual(outcomes(await reviewOf(repo, model, { env: { KANZAKI_CONTEXT_TOKENS: "4096" } })), [
        "not checked",
      ]);
    });

    it("is what a rule becomes when the model cannot say", async () => {
      model.on("perFile", () => "No idea.");
      const result = await reviewOf(staged("- [ ] No `oops`\n"), model);
      assert.deepEqual([result.rules[0].reach, locations(result)], ["change", ["a.js:2"]]);
    });
  });
});
