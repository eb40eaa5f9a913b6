import assert from "node:assert/strict";
import fc from "fast-check";
import { toJson } from "../../../src/core/report/json";
import { useModel, type ModelServer } from "../../support/model-server";
import { filler, Repo } from "../../support/repo";
import { outcomes, reviewOf } from "../../support/review";

const capacity = fc.record({
  KANZAKI_CONCURRENCY: fc.constantFrom("1", "3", "8"),
  KANZAKI_CONTEXT_TOKENS: fc.constantFrom("2500", "4096", "200000"),
});

describe("any review", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("shows every added word to the model beside each rule, within the window", async () => {
    const wordsInLines = fc.array(fc.oneof({ arbitrary: fc.nat(8), weight: 30 }, fc.constant(900)), {
      maxLength: 150,
      size: "max",
    });
    const property = fc.asyncProperty(
      fc.array(wordsInLines, { minLength: 1, maxLength: 5 }),
      capacity,
      async (shapes, env) => {
        const texts = shapes.map((lines, file) =>
          lines
            .map((words, line) => Array.from({ length: words }, (_, word) => `語${file}_${line}_${word};`).join(" "))
            .join("\n"),
        );
        const repo = Repo.with("- [ ] No `one`\n- [ ] @state No `two`\n").stage(
          Object.fromEntries(texts.map((text, file) => [`f${file}.txt`, text])),
        );
        model.requests = [];
        assert.deepEqual(outcomes(await reviewOf(repo, model, { env })), ["passed", "passed"]);

        for (const rule of ["No `one`", "No `two`"]) {
          const seen = new Set(
            model
              .asked("verdicts")
              .filter(({ prompt }) => prompt.includes(rule))
              .flatMap(({ prompt }) => prompt.match(/語[\d_]+;/g)),
          );
          assert.deepEqual(
            (texts.join(" ").match(/語[\d_]+;/g) ?? []).filter((word) => !seen.has(word)),
            [],
          );
        }
        for (const { prompt, files } of model.requests) {
          assert.ok(Buffer.byteLength(prompt) / 3 <= Number(env.KANZAKI_CONTEXT_TOKENS) * 0.75);
          assert.equal(new Set(files.map(({ path }) => path)).size, files.length);
        }
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 12 });
  });

  it("gives from the cache what it gives afresh, after any series of edits", async () => {
    const RULES =
      "## Code (*.js)\n- [ ] No `oops`\n- [ ] @state No `stale`\n## All\n- [ ] `needs` comes with `gives`\n";
    const edit = fc.record({
      path: fc.constantFrom("a.js", "b.js", "c.md"),
      at: fc.nat(40),
      text: fc.constantFrom("oops", "stale", "needs", "gives", "plain", null),
      commit: fc.nat(5).map((roll) => roll === 0),
    });
    const property = fc.asyncProperty(fc.array(edit, { minLength: 4, maxLength: 6 }), capacity, async (edits, env) => {
      const repo = Repo.with(RULES, { "a.js": filler(40), "b.js": filler(40), "c.md": filler(40) });
      for (const { path, at, text, commit } of edits) {
        const lines = repo.read(path).split("\n");
        repo[commit ? "commit" : "stage"]({ [path]: lines.toSpliced(at, 1, ...(text ? [text] : [])).join("\n") });
        const [cached, fresh] = await Promise.all(
          [true, false].map(async (cache) => ({ ...toJson(await reviewOf(repo, model, { env, cache })), usage: null })),
        );
        assert.deepEqual(cached, fresh);
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 8 });
  });
});
