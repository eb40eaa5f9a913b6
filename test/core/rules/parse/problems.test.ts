import assert from "node:assert/strict";
import { parseRules } from "../../../../src/core/rules/parse/parse-rules";
import { repairsFor } from "../../../../src/core/rules/editing/repairs";

/** A text with its problem between « and », and the text after each repair. */
const cases: Record<string, [string, ...string[]][]> = {
  "unbalanced-heading": [
    ["## Security «(»*.ts ", "## Security (*.ts)"],
    ["## 本文«（»*.md", "## 本文（*.md）"],
    ["## Code *.ts, *.js«)»", "## Code (*.ts, *.js)", "## Code *.ts, *.js"],
    ["## Front «(»README.md", "## Front (README.md)"],
    ["## Code (*.ts)«)»", "## Code (*.ts)"],
  ],
  "empty-globs": [
    ["## Foo «( , )»", "## Foo"],
    ["## 本文«（）»", "## 本文"],
  ],
  "empty-rule": [
    ["- [ ] a\n«- [ ]» \n- [ ] b", "- [ ] a\n- [ ] b"],
    ["«- [ ]»\n  text", "- [ ] text", ""],
  ],
  "missing-text": [
    ["«- [ ] !warn»\n\nprose", "\nprose"],
    ["  «- [ ] @state»\n    text\n- [ ] b", "  - [ ] @state text\n- [ ] b", "- [ ] b"],
  ],
  "unknown-severity": [
    ["- [ ] «!err» foo", "- [ ] !error foo", "- [ ] !warn foo", "- [ ] `!err` foo"],
    [
      "- [ ] «!important» is not used",
      "- [ ] `!important` is not used",
      "- [ ] !error is not used",
      "- [ ] !warn is not used",
    ],
    [
      "- [ ] «!important» は使わない",
      "- [ ] `!important` は使わない",
      "- [ ] !error は使わない",
      "- [ ] !warn は使わない",
    ],
    ["- [ ] «!important» No key", "- [ ] !error No key", "- [ ] !warn No key", "- [ ] `!important` No key"],
    ["- [ ] «!forbid»(/a/) b", "- [ ] @forbid(/a/) b", "- [ ] `!forbid`(/a/) b"],
    ["- [ ] @diff «！warning» a", "- [ ] @diff !warn a", "- [ ] @diff !error a", "- [ ] @diff `！warning` a"],
  ],
  "unclosed-state": [
    ["- [ ] «@state(»*.md, a.txt foo (bar)", "- [ ] @state(*.md, a.txt) foo (bar)"],
    ["- [ ] «@state(» foo", "- [ ] @state foo"],
  ],
  "empty-state": [["- [ ] «@state()» foo", "- [ ] @state foo"]],
  "invalid-checkbox": [
    ...["* []", "-[x]", "- []", "-[ ]", "- [  ]", "[ ]", "a. [ ]", "- - [ ]", "> - [ ]"],
    ...["- \\[ \\]", "\\- [ ]", "- [-]", "・［　］", "□", "- ☐", "- 【】", "# - [ ]", "12 - [ ]", "\x1b[31m- [ ]"],
  ]
    .map((box): [string, ...string[]] => [`  «${box}» foo`, "  - [ ] foo"])
    .concat([
      ["«-[x]»（必須）foo", "- [ ] （必須）foo"],
      ["«* []»(API) foo", "- [ ] (API) foo"],
      ["«- »!warn foo", "- [ ] !warn foo"],
      ["«<details><summary>A</summary>- [ ]» foo", "<details><summary>A</summary>\n- [ ] foo"],
      ["«<!-- note --> - [ ]» foo", "<!-- note -->\n- [ ] foo"],
      ["<!--\n«note --> - [ ]» foo", "<!--\nnote -->\n- [ ] foo"],
    ]),
  "duplicate-rule": [
    ["- [ ] a\n«- [ ] !warn a»\n  detail\n\n- [ ] b", "- [ ] a\n\n- [ ] b"],
    ["- [ ] a\n«- [ ] a»\n  - [ ] nested\n    its detail", "- [ ] a\n  - [ ] nested\n    its detail"],
    ["- [ ] a b\n«- [ ] a»\nb\n\n  detail\n  ```\n  ```\nProse", "- [ ] a b\n\nProse"],
    ["# A\n- [ ] a\n# A\n«- [ ] a»", "# A\n- [ ] a\n# A"],
  ],
  "invalid-glob": [
    ["## A («*.ts and *.js»)", "## A (*.ts, *.js)", "## A (`*.ts and *.js`)"],
    ["## A («e.g. *.ts», *.js)", "## A (*.ts, *.js)", "## A (`e.g. *.ts`, *.js)"],
    ["- [ ] @state(«*.{md») a", "- [ ] @state(*.{md}) a"],
    ["## A («(?!a|b)*.ts»)", "## A (*)"],
    ["## A («*.{js,ts»)", "## A (*.{js,ts})"],
  ],
  "invalid-pattern": [
    ["- [ ] «@forbid(a.b)» c", "- [ ] @forbid(/a.b/) c", "- [ ] @forbid(/a\\.b/) c", "- [ ] c"],
    ["- [ ] «@forbid(/eval(/i)» c", "- [ ] @forbid(/eval\\(/i) c", "- [ ] c"],
    ["- [ ] «@when(/http://x/)» c", "- [ ] @when(/http:\\/\\/x/) c", "- [ ] c"],
    ["- [ ] «@forbid(/a/x)» c", "- [ ] @forbid(/a/) c", "- [ ] c"],
    ["- [ ] «@forbid(/a(?!b)/)» c", "- [ ] c"],
    ["- [ ] «@forbid(/a\\nb/)» c", "- [ ] c"],
    ["- [ ] a\nb «@forbid(/a(?!b)/)»", "- [ ] a\nb"],
    ["- [ ] «@when» c", "- [ ] `@when` c", "- [ ] c"],
    ["- [ ] «@forbid» /FIXME/ None is left", "- [ ] @forbid(/FIXME/) None is left"],
    ["- [ ] «@forbid»: /a/b/i c", "- [ ] @forbid(/a\\/b/i) c"],
    ['- [ ] «@when» "a.b" c', "- [ ] @when(/a\\.b/) c"],
  ],
  "unknown-tag": [
    ["- [ ] «@stat»(a.md) b", "- [ ] @state(a.md) b", "- [ ] `@stat`(a.md) b"],
    ["- [ ] «@chnage» b", "- [ ] @change b", "- [ ] `@chnage` b"],
    ["- [ ] «@State» is private", "- [ ] `@State` is private", "- [ ] @state is private"],
    ["- [ ] «@warn» No sleep", "- [ ] !warn No sleep", "- [ ] `@warn` No sleep"],
    ["- [ ] «@When» steps act", "- [ ] `@When` steps act"],
    ["- [ ] «@forbit» /a/ b", "- [ ] @forbid(/a/) b", "- [ ] `@forbit` /a/ b"],
    ["- [ ] «@ban»(/a/) b", "- [ ] @forbid(/a/) b", "- [ ] `@ban`(/a/) b"],
  ],
  "conflicting-tags": [
    ["- [ ] !warn «!error» a", "- [ ] !warn a"],
    ["- [ ] @forbid(/a/) b «@forbid(/c/)»", "- [ ] @forbid(/a/) b"],
  ],
  "unclosed-block": [
    ["«```»\nx\n\n## A\n- [ ] a", "```\nx\n```\n\n## A\n- [ ] a"],
    ["«<!-- note»\n- [ ] a\n<!-- other -->", "<!-- note\n-->\n- [ ] a\n<!-- other -->"],
    ["«~~~»\nx\n- [ ] a\n~~~js\ny\n~~~", "~~~\nx\n~~~\n- [ ] a\n~~~js\ny\n~~~"],
    [
      "- [ ] a\n  «```bad»\n  x\n- [ ] b\n  ```\n  y\n  ```",
      "- [ ] a\n  ```bad\n  x\n  ```\n- [ ] b\n  ```\n  y\n  ```",
    ],
  ],
};

for (const [code, examples] of Object.entries(cases)) {
  describe(`the format error ${code}`, () => {
    for (const [marked, ...repaired] of examples) {
      it(`is placed and repaired in ${JSON.stringify(marked)}`, () => {
        const text = marked.replace(/[«»]/g, "");
        const line = marked.split("\n").findIndex((it) => it.includes("«")) + 1;
        const source = marked.split("\n")[line - 1];
        const { problems } = parseRules(text);
        assert.deepEqual(
          problems.map((it) => [it.code, it.line, it.column, it.endColumn]),
          [[code, line, source.indexOf("«") + 1, source.indexOf("»")]],
        );

        const results = repairsFor(problems[0], text).map(({ line, endLine, lines }) =>
          text
            .split("\n")
            .toSpliced(line - 1, endLine - line, ...lines)
            .join("\n"),
        );
        assert.deepEqual(results, repaired);
        assert.deepEqual(
          results.flatMap((result) => parseRules(result).problems),
          [],
        );
      });
    }
  });
}
