import assert from "node:assert/strict";
import fc from "fast-check";
import { lineFollower } from "../../../src/core/text/follow-line";

/** Where each line of `from` went. Lines are separated by "|". */
async function followAll(from: string, to: string): Promise<string> {
  const follow = await lineFollower(from.split("|"), to.split("|"));
  const followed = from.split("|").map((_, index) => follow(index + 1));
  return followed.map(({ line, isGone }) => `${line}${isGone ? "?" : ""}`).join(" ");
}

describe("following a line", () => {
  it("goes into a new block, and out of it again", async () => {
    const [flat, wrapped] = ["f {|  a|  b|}", "f {|  a|  if {|    log|    b|  }|}"];
    assert.equal(await followAll(flat, wrapped), "1 2 5 7");
    assert.match(await followAll(wrapped, flat), /^1 2 \d\? \d\? 3 /);
  });

  it("tells equal lines apart when all of them are indented", async () => {
    assert.equal(await followAll("for|  log|log", "try|  for|    log|  log"), "2 3 4");
  });

  it("does not take a new, deeper copy for the line, whatever else was indented", async () => {
    assert.equal(await followAll("a|b|f {|  return|}", "if|  a|b|f {|  if {|    return|  }|  return|}"), "2 3 4 8 9");
  });

  it("goes with a moved block, but not to a stray copy of a common line", async () => {
    assert.equal(await followAll("f|return|1|2|3|return", "1|2|3|return|  f|  return"), "5 6 1 2 3 4");
    assert.equal(await followAll("f|return|1|2|3|return", "1|2|3|return|g|return"), "1? 1? 1 2 3 4");
  });

  it("puts a rewritten line on the one that replaced it", async () => {
    assert.equal(await followAll("a|b|c|d", "a|B|C|d"), "1 2? 3? 4");
    assert.equal(await followAll("a|b|c", "a"), "1 1? 1?");
  });

  it("lands on the same words unless it says that the line is gone", async () => {
    const lines = fc.array(fc.constantFrom("a", " a", "b", " b", "", "}", " }"), { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(lines, lines, async (from, to) => {
      const follow = await lineFollower(from, to);
      from.forEach((text, index) => {
        const { line, isGone } = follow(index + 1);
        assert.ok(line >= 1 && line <= to.length);
        assert.ok(isGone || to[line - 1].trim() === text.trim());
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
