import assert from "node:assert/strict";
import fc from "fast-check";
import { findScars } from "../../../src/core/scars";
import { outlineOf } from "../../../src/core/syntax/outline";
import { maskSecrets } from "../../../src/core/text/mask-secrets";
import { oneLine } from "../../../src/core/text/printable";
import { READERS } from "../../support/readers";

describe("a parser of what others write", () => {
  for (const [name, { read, pieces }] of Object.entries(READERS)) {
    it(`takes any mix of the pieces of ${name}`, async () => {
      const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" });
      const doesNotThrow = fc.asyncProperty(texts, (parts) => assert.doesNotReject(async () => read(parts.join(""))));
      await fc.assert(doesNotThrow, { seed: 1, numRuns: 200 });
    });
  }
});

// In quadratic time, none of these would end.
describe("a megabyte of one piece", () => {
  const many = (piece: string) => piece.repeat(1_000_000 / piece.length);
  const reply = READERS["a model's reply"].read;

  it("is read in a reason", () => assert.equal(oneLine(`a${many(" ")}b\nc`), `a${many(" ")}b c`));

  it("is read after a key's header", () => {
    for (const text of ["\n", "\\n"].map((piece) => `-----BEGIN RSA PRIVATE KEY-----${many(piece)}`)) {
      assert.equal(maskSecrets(text), text);
    }
  });

  it("is read in a reply", () => {
    for (const piece of [`{"a":"${"b".repeat(20)}"}`, "<think a="]) {
      assert.deepEqual(reply(`${many(piece)}{"findings":["a"]}`), { findings: ["a"] });
    }
  });

  it("is read in a comment", async () => {
    const [first] = await findScars("a.toml", `# @kizu[ask]: why  ${many("# @kizu[ask]: ")}\n`);
    assert.equal(first.text, "why");
  });

  it("is outlined by its shape, if the grammar cannot recover from it", async () => {
    const { declarations } = await outlineOf("a.js", ["function a() {", "}", '"'.repeat(100_000)]);
    assert.equal(declarations[0].name, "a");
    assert.equal((await outlineOf("b.js", ["const b = () => {};"])).declarations[0].name, "b");
  });
});
