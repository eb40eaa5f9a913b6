import assert from "node:assert/strict";
import { anchorsOf, isSameLine } from "../../../../src/core/review/findings/anchors";
import type { SelectedFile } from "../../../../src/core/review/select/selected-file";

/** Each character is a line. */
function anchorsIn(text: string, skip?: SelectedFile["skip"]) {
  const lines = [...text].map((it, index) => ({ kind: "added" as const, number: index + 1, text: it }));
  const file: SelectedFile = { path: "a", status: "added", kind: "file", lines, skip };
  return lines.map((line) => anchorsOf(file, line));
}

const CASES: [name: string, before: string, line: number, after: string, found: number[]][] = [
  ["the line below is edited", "aXYb", 2, "aXcb", [2]],
  ["both neighbours are edited", "aXb", 2, "ccXd", [3]],
  ["its twin below is fixed", "aXXb", 2, "aXcb", [2]],
  ["its twin above is fixed", "aXXb", 3, "acXb", [3]],
  ["a neighbour is edited and a copy is added", "aXb", 2, "aXcdXe", [2]],
  ["a copy is put right below it", "aXb", 2, "aXXb", [2]],
  ["it is edited", "aXb", 2, "aYb", []],
  ["it is fixed, and its twin stays", "aXXb", 2, "acXb", []],
  ["it is deleted, and a copy elsewhere stays", "aXbcXd", 2, "abcXd", []],
];

describe("the anchors of a dismissed line", () => {
  for (const [name, before, line, after, found] of CASES) {
    it(`find ${found.length > 0 ? "that line alone" : "no line"} when ${name}`, () => {
      const dismissed = anchorsIn(before)[line - 1];
      const matches = anchorsIn(after).flatMap((it, index) => (isSameLine(dismissed, it) ? index + 1 : []));
      assert.deepEqual(matches, found);
    });
  }

  it("say nothing about a secret file", () => {
    assert.deepEqual(anchorsIn("aX", "secret"), [undefined, undefined]);
  });
});
