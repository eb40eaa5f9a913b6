import assert from "node:assert/strict";
import { stepTowards as step } from "../../src/extension/watch/texts";

describe("a text for the live diff", () => {
  const stepTowards = (wanted: string, held: string) => step(wanted, held, "after");
  const fileOf = (word: string) => Array.from({ length: 200 }, (_, n) => `${word} = ${n}\n`).join("");

  it("is sent as it is after an ordinary edit", () => {
    const edited = fileOf("old").replace("old = 7\n", "changed\n") + fileOf("new").slice(0, 1000);
    assert.equal(stepTowards(edited, fileOf("old")), edited);
  });

  it("is sent as it is after one insertion, however long", () => {
    const edited = fileOf("old").replace("old = 7\n", `old = 7\n${fileOf("new".repeat(9))}`);
    assert.equal(stepTowards(edited, fileOf("old")), edited);
  });

  it("is empty on the old side between two large unlike ones", () => {
    const [one, other] = [fileOf("one".repeat(30)), fileOf("two".repeat(30))];
    assert.equal(step(one, other, "before"), "");
    assert.equal(step(one, "", "before"), one);
  });

  it("is too long to be compared between a one-line file and a long one, either way", () => {
    const long = fileOf("a long name".repeat(10));
    assert.ok(stepTowards(long, "x\n").length > 100_000);
    assert.ok(stepTowards("x\n", long).length > 100_000);
  });

  it("is too long to be compared when it replaces an unlike one, and is exact a step later", () => {
    const first = stepTowards(fileOf("new"), fileOf("old"));
    assert.ok(first.length > 100_000);
    assert.equal(first.trimEnd(), fileOf("new").trimEnd());
    assert.equal(stepTowards(fileOf("new"), first), fileOf("new"));
  });
});
