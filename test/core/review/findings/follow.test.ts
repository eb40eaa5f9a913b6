import assert from "node:assert/strict";
import fc from "fast-check";
import { followFindings } from "../../../../src/core/review/result";

async function follow(line: number, reviewed: string, current: string) {
  const [position] = await followFindings([{ line }], reviewed.split(" "), current.split(" ").filter(Boolean));
  return `${position.line}${position.edited ? " edited" : ""}`;
}

describe("following a reviewed line", () => {
  it("finds it below added lines, above removed ones, and where it was moved to", async () => {
    assert.equal(await follow(2, "a b c", "x y a b c"), "4");
    assert.equal(await follow(3, "a b c", "c"), "1");
    assert.equal(await follow(1, "a b c d", "b c d a"), "4");
  });

  it("marks it as edited, on the line that replaced it", async () => {
    assert.equal(await follow(3, "a b c d", "a B C d"), "3 edited");
    assert.equal(await follow(3, "a b c d", "a B d"), "2 edited");
    assert.equal(await follow(2, "a b c", "a c"), "2 edited");
    assert.equal(await follow(2, "a b", ""), "1 edited");
  });

  it("finds it inside a new block, where its columns no longer apply", async () => {
    const reviewed = ["a();", "b();", "c();"];
    const current = ["a();", "if (x) {", "  b();", "  c();", "}"];
    assert.deepEqual(await followFindings([{ line: 2, span: { start: 0, end: 1 } }], reviewed, current), [
      { line: 3, start: 2, end: 6, edited: true },
    ]);
  });

  it("keeps the span only while the line is unchanged", async () => {
    const spots = [{ line: 1, span: { start: 4, end: 5 } }];
    assert.deepEqual(await followFindings(spots, ["  a b"], ["  a b"]), [{ line: 1, start: 4, end: 5, edited: false }]);
    assert.deepEqual(await followFindings(spots, ["  a b"], ["  a cc "]), [
      { line: 1, start: 2, end: 6, edited: true },
    ]);
  });

  it("goes by the nearest quote while the review is still running", async () => {
    const [{ line }] = await followFindings([{ line: 4, quote: "b" }], undefined, ["b", "x", "x", "x", "  b"]);
    assert.equal(line, 5);
  });

  it("lands on the same text unless it says that the line was edited", async () => {
    const lines = fc.array(fc.constantFrom("a", "b", "c", "", "}"), { minLength: 1, maxLength: 12 });
    const holds = fc.asyncProperty(lines, lines, async (reviewed, current) => {
      const positions = await followFindings(
        reviewed.map((_, index) => ({ line: index + 1 })),
        reviewed,
        current,
      );
      positions.forEach(({ line, edited }, index) => {
        assert.ok(line >= 1 && line <= current.length);
        assert.ok(edited || current[line - 1] === reviewed[index]);
      });
    });
    await fc.assert(holds, { seed: 1, numRuns: 300 });
  });
});
