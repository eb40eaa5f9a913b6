import assert from "node:assert/strict";
import fc from "fast-check";
import { guideEntries, withGuideline } from "../../../src/core/learn/guide";
import { ruleEntries, withRule } from "../../../src/core/learn/rules-file";
import { examplesIn } from "../../../src/core/rules/examples";
import { parseRules } from "../../../src/core/rules/parse/parse-rules";
import { applyEdit, editBetween } from "../../../src/core/text/ranges";

const guideline = (fields = {}): any => ({
  ...{ answers: [], replaces: [], group: "New", globs: [], text: "Fresh", detail: [] },
  examples: [{ kind: "bad", language: "md", lines: ["```js", "- [ ] quoted", "```"] }],
  ...fields,
});

const PIECES = [
  (n) => `- [ ] Rule ${n}`,
  (n) => `- [ ] !warn Rule ${n}\n\n  Detail.\n\n  \`\`\`js good\n  ok();\n  \`\`\``,
  (n) => `- [ ] Rule ${n}\n\t- [ ] Nested ${n}`,
  (n) => `* [ ] Rule ${n}\nwraps @file`,
  (n) => `- [ ] Rule ${n}\n  \`\`\`\n  \`\`\`\nProse ${n}.`,
  (n) => `\n## Group ${n} (*.ts)\n`,
  (n) => `\nProse ${n}.\n`,
  (n) => `<!-- - [ ] Off ${n} -->`,
];
const files = fc.record({
  pieces: fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  bom: fc.constantFrom("", "\uFEFF"),
  hasLastEnd: fc.boolean(),
  pick: fc.option(fc.nat()),
  moves: fc.boolean(),
});

describe("editing rules and guides", () => {
  it("changes one rule, and keeps the others, the prose, the BOM and the line ends", () => {
    const holds = fc.property(files, ({ pieces, lineEnd, bom, hasLastEnd, pick, moves }) => {
      const body = pieces.map((piece, index) => piece(index)).join("\n") + (hasLastEnd ? "\n" : "");
      const file = { path: "rules.md", text: bom + body.replaceAll("\n", lineEnd) };
      const entries = ruleEntries(file);
      const replaced = pick === null ? undefined : entries[pick % entries.length];
      const globs = moves ? ["*.py"] : (replaced?.rule.heading?.bracket ?? []);
      const after = withRule(file, guideline({ replaces: replaced ? [replaced] : [], globs }));

      const { rules, problems } = parseRules(after);
      const facts = ({ text, detail, severity, heading }) => [text, detail, severity, heading?.bracket];
      assert.deepEqual(problems, []);
      assert.equal(applyEdit(file.text, editBetween(file.text, after)), after);
      assert.deepEqual(
        rules.filter(({ text }) => text !== "Fresh").map(facts),
        entries.filter((entry) => entry !== replaced).map(({ rule }) => facts(rule as any)),
      );
      const fresh = rules.find(({ text }) => text === "Fresh")!;
      assert.deepEqual(fresh.heading?.bracket ?? [], globs);
      assert.equal(fresh.severity, replaced?.rule.severity);
      assert.deepEqual(examplesIn(fresh.detail).examples.at(-1)!.lines, guideline().examples[0].lines);
      assert.deepEqual(after.match(/Prose \d|Off \d/g), file.text.match(/Prose \d|Off \d/g));
      assert.equal(after.startsWith("\uFEFF"), bom !== "");
      assert.ok(!body.includes("\n") || !after.replaceAll(lineEnd, "").match(/[\r\n]/));
    });
    fc.assert(holds, { seed: 8, numRuns: 400 });
  });

  for (const [layout, notes] of Object.entries({
    "lines right under it": "\n  The logger is named shop.\n  Ask before you change a level.",
    "lines with no indentation": "\nThe logger is named shop.",
    "a paragraph and a fence": "\n\n  See the wiki.\n\n  ```sh\n  tail log\n  ```",
    "a comment": " <!-- owner: platform -->",
  })) {
    it(`keeps the team's notes when it rewords a guide's item: ${layout}`, () => {
      const guide = { path: "CLAUDE.md", text: `- Use the logger.${notes}\n- Next\n` };
      const after = withGuideline(guide, guideline({ replaces: guideEntries(guide).slice(0, 1), examples: [] }));
      const words = (text: string) => text.trim().split(/\s+/);
      assert.deepEqual(words(after), words(`- Fresh${notes}\n- Next`));
    });
  }

  it("keeps the comments under a rule that it rewords", () => {
    const file = {
      path: "rules.md",
      text: "- [ ] Old <!-- asked by legal -->\n\n  <!-- see the wiki -->\n\n  Detail.\n",
    };
    const after = withRule(file, guideline({ replaces: ruleEntries(file), examples: [] }));
    assert.equal(after, "- [ ] Fresh\n\n  <!-- asked by legal -->\n\n  <!-- see the wiki -->\n\n  Detail.\n");
  });

  it("merges a guide's items, wrapped lines included, and drops the heading that this empties", () => {
    const text =
      "# T\n\n## A\n\n* One\nwrapped\n* Two\n\n```\n- code\n```\n\n## B\n\n1. Three\n   more\n\n## C\n\nEnd.\n";
    const guide = { path: "CLAUDE.md", text };
    const [one, , three, ...others] = guideEntries(guide);
    assert.deepEqual(others, []);
    assert.equal(
      withGuideline(guide, guideline({ replaces: [one, three], examples: [] })),
      "# T\n\n## A\n\n* Fresh\n\n* Two\n\n```\n- code\n```\n\n## C\n\nEnd.\n",
    );
  });
});
