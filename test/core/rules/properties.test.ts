import assert from "node:assert/strict";
import fc from "fast-check";
import { covers } from "../../../src/core/rules";
import { tagsAt } from "../../../src/core/rules/editing/completion";
import { repairsFor } from "../../../src/core/rules/editing/repairs";
import { findWarnings } from "../../../src/core/rules/editing/warnings";
import { parseRules } from "../../../src/core/rules/parse/parse-rules";
import { toRules } from "../../../src/core/rules/rule";

const options = { seed: 20240611, numRuns: 500 };

const syntax = fc.constantFrom(
  ...[
    "\n- [ ] ",
    "\n  - [ ] ",
    "\n## ",
    "\n## a (",
    "\n* [x] ",
    "\n1. [ ] ",
    "\n- ",
    "\n",
    "\r\n",
    "\r",
    " ",
    "\t",
    "　",
    "\u2028",
    "\0",
  ],
  ...["!warn ", "!error", "@state(", "@forbid(/", "@when", "/) ", "\n```", "\n~~~", "<!--", "-->", "\n---", "text"],
  ...["warn:", "!警告", "@forbit(/", " @forbidden /", "*.ts", ".ts", "scr/", "\n### ", "\n  ```ts NG", "bad"],
  ...'()（）[]{}*,!@/\\`"|>._?+#-',
);
const soup = fc
  .array(fc.oneof({ weight: 9, arbitrary: syntax }, fc.string({ unit: "binary", maxLength: 3 })), { size: "medium" })
  .map((pieces) => pieces.join(""));

describe("any text as a rules file", () => {
  it("is read without a throw, and each problem lies in the text and has a repair", () => {
    const property = fc.property(soup, (text) => {
      const parsed = parseRules(text);
      const lines = text.split(/\r\n|\r|\n/);
      toRules(parsed, { path: "rules.md", folder: "" }, ["a.ts"]).forEach((rule) => covers(rule, "a.ts"));
      const warnings = findWarnings(parsed, "", ["a.ts", "src/b.ts"]);
      lines.forEach((line) => tagsAt(line, line.length));
      for (const problem of [...parsed.problems, ...warnings]) {
        const { line, column, endColumn } = problem;
        assert.ok(column >= 1 && column < endColumn && endColumn <= lines[line - 1].length + 1);
        assert.ok(repairsFor(problem, text).length > 0 || ["no-match", "unused-glob"].includes(problem.code));
      }
    });
    fc.assert(property, options);
  });

  it("has a rule or a problem for every checkbox, when it has no block", () => {
    const property = fc.property(soup, (withBlocks) => {
      const text = withBlocks.replace(/```|~~~|<!--/g, "x");
      const { rules, problems } = parseRules(text);
      const seen = [...rules, ...problems].map(({ line }) => line);
      const boxes = text
        .split(/\r\n|\r|\n/)
        .flatMap((line, index) => (/^\s*([-*+]|\d+[.)]) \[[ x]\] /.test(line) ? index + 1 : []));
      // A problem may be on a line that the rule wraps onto.
      const lost = boxes.filter((box, at) => !seen.some((line) => line >= box && line < (boxes[at + 1] ?? Infinity)));
      assert.deepEqual(lost, []);
    });
    fc.assert(property, options);
  });

  it("is read in good time however one line repeats itself", () => {
    for (const start of ["", "## ", "## a (", "- [ ] ", "- [ ] a", "- [ ] @forbid(/", "- [ ] @state(", "<"]) {
      for (const piece of [" ", "(", "{", "[", "-", "`", "<!--", "> ", "!warn ", "a, ", "- ", "@é ", "\nword"]) {
        assert.ok(parseRules(`${start}${piece.repeat(30_000 / piece.length)}x)`).rules.length <= 1);
      }
    }
  });
});

describe("any mix of line ends, indentation and blocks", () => {
  const RULE = "- [ ] rule";
  const part = fc.constantFrom(
    [RULE],
    [RULE],
    [RULE, "  detail", "", "  ```bad", "  - [ ] hidden", "  ```"],
    [""],
    ["", "", ""],
    ["## Heading (*.ts)"],
    ["", "Heading", "---"],
    ["", "Prose\u2028on one line."],
    ["- plain item"],
    ["> quote"],
    ["| a |", "| - |"],
    ["[label]: https://example.com"],
    ["<details>", "<summary>More</summary>", RULE, "</details>"],
    ["<div>", RULE],
    ["```", "- [ ] hidden", "", "~~~", "<!--", "```"],
    ["~~~~md", "~~~", "- [x] hidden", "~~~~"],
    ["<!--", "", "- [ ] hidden", "```", "-->"],
    ["<!-- - [ ] hidden -->"],
  );
  const indent = fc.constantFrom("", "", " ", "  ", "    ", "\t", "　", "        ");
  const ends = fc.array(fc.constantFrom("\n", "\r\n", " \r", " \n"), { minLength: 1 });

  it("keeps each rule on its own line", () => {
    const property = fc.property(fc.array(fc.tuple(indent, part), { size: "medium" }), ends, (parts, ends) => {
      const lines = parts
        .flatMap(([margin, lines]) => lines.map((line) => margin + line))
        .map((line, index) => (line.endsWith(RULE) ? `${line} ${index + 1}` : line));
      // The space keeps a lone CR and the LF after it apart.
      const { rules, problems } = parseRules(
        lines.map((line, at) => `${line || " "}${ends[at % ends.length]}`).join(""),
      );

      assert.deepEqual(problems, []);
      assert.deepEqual(
        rules.map(({ line, text }) => [line, text]),
        lines.flatMap((line, index) => (line.includes(RULE) ? [[index + 1, `rule ${index + 1}`]] : [])),
      );
    });
    fc.assert(property, options);
  });
});
