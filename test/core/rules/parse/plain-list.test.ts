import assert from "node:assert/strict";
import { parseRules } from "../../../../src/core/rules/parse/parse-rules";
import { repairsFor } from "../../../../src/core/rules/editing/repairs";

const listsIn = (text: string) => parseRules(text).plainLists.map(({ itemLines }) => itemLines);

describe("a list with no checkboxes", () => {
  const cases: [string, string, number[][]][] = [
    ["a pasted section", "- [ ] a\n## Security\nIntro.\n\n* one\n  - detail\n* two\nwrapped", [[5, 7]]],
    ["numbers", "1. one\n2) two", [[1, 2]]],
    ["a word processor's bullets", "• one\n## 日本語\n・二つ目", [[1], [3]]],
    ["part of a section", "- one\n- [ ] a\n- two\n- three", [[1], [3, 4]]],
    ["a rule's sibling under a topic", "- Topic\n  - [ ] a\n  - one", [[3]]],
    ["a list after marked background", "<!-- background -->\n- fact\n## Code\n- one", [[4]]],
    ["a title that only has such a word", "## Background jobs\n- one\n## 例外\n- two", [[2], [4]]],
    ["a rule's detail", "- [ ] a\n  - one\n\n  1. two\n - three", []],
    [
      "a rule's examples",
      "- [ ] No calls such as:\n- one\n- [ ] b\n\nFor example:\n\n- two\n- [ ] c\n\n例：\n- three",
      [],
    ],
    ["background by its title", "## Background\n- one\n## 背景\n- two\n## A\n**References**\n- three", []],
    ["links, fences and comments", "- [a link](url)\n- https://example.com\n```\n- one\n```\n<!--\n- two\n-->", []],
    ["front matter", "---\ntags:\n- one\n---\n- [ ] a", []],
    ["a mistyped checkbox, which is an error", "- [] one", []],
  ];
  for (const [name, text, expected] of cases) {
    it(`gives ${expected.length > 0 ? "a" : "no"} warning for ${name}`, () =>
      assert.deepEqual(listsIn(text), expected));
  }

  it("is made rules, or marked as background", () => {
    const text = "## A\n1. one\n   - detail\n\n・二つ目\n- [ ] a";
    const repaired = repairsFor(parseRules(text).plainLists[0], text).map(({ line, endLine, lines }) =>
      text
        .split("\n")
        .toSpliced(line - 1, endLine - line, ...lines)
        .join("\n"),
    );
    assert.deepEqual(repaired, [
      "## A\n1. [ ] one\n   - detail\n\n- [ ] 二つ目\n- [ ] a",
      "## A\n<!-- background -->\n1. one\n   - detail\n\n・二つ目\n- [ ] a",
    ]);
    assert.deepEqual(repaired.flatMap(listsIn), []);
  });
});
