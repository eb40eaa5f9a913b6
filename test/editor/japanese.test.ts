import assert from "node:assert/strict";
import bundle from "../../l10n/bundle.l10n.ja.json";
import english from "../../package.nls.json";
import japanese from "../../package.nls.ja.json";
import { messageKeys } from "../support/messages";

/** Placeholders and command links, which a translation must keep. */
const slotsOf = (text = "") => (text.match(/\{\d+\}|\(command:[^)]+\)/g) ?? []).sort();

const CATALOGUES: [string, () => Record<string, string>, Record<string, string>][] = [
  ["the source", () => Object.fromEntries(messageKeys().map((key) => [key, key])), bundle],
  ["the manifest", () => english, japanese],
];

describe("the Japanese translation", () => {
  for (const [name, originals, translations] of CATALOGUES) {
    it(`has every text of ${name} and no other, with the same placeholders`, () => {
      const texts = originals();
      assert.deepEqual(Object.keys(translations).sort(), Object.keys(texts).sort());
      Object.entries(texts).forEach(([key, text]) => assert.deepEqual(slotsOf(translations[key]), slotsOf(text), key));
    });
  }
});
