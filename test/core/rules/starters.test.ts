import assert from "node:assert/strict";
import { format } from "prettier";
import { initRules } from "../../../src/core/rules/starters/init";
import { parseRules } from "../../../src/core/rules/parse/parse-rules";
import { STARTERS } from "../../../src/core/rules/starters/starters";
import { Repo } from "../../support/repo";

describe("a starter", () => {
  for (const [name, { text }] of Object.entries(STARTERS)) {
    it(`${name} is valid, short, and left alone by Prettier`, async () => {
      const { rules, problems, plainLists } = parseRules(text);
      assert.deepEqual([...problems, ...plainLists], []);
      assert.ok(rules.length >= 8 && rules.length <= 12);
      assert.equal(await format(text, { parser: "markdown", embeddedLanguageFormatting: "off" }), text);
    });
  }

  it("has the same tags in both languages", () => {
    const tagsOf = (name: string) => parseRules(STARTERS[name].text).tags.map((tag) => `${tag.line} ${tag.name}`);
    for (const name of ["code", "documents", "presentations"]) assert.deepEqual(tagsOf(`${name}-ja`), tagsOf(name));
  });

  it("is written by its name, and never over existing rules", () => {
    const repo = new Repo();
    const created = (...name: ["documents-ja"] | []) => initRules(repo.root, ...name).map((file) => file.created);

    assert.deepEqual(created("documents-ja"), [true, true]);
    assert.deepEqual(created(), [false, false]);
    assert.equal(repo.read(".kanzaki/rules.md"), STARTERS["documents-ja"].text);
    assert.equal(repo.read(".kanzaki/.gitignore"), "reviews/\n");
  });
});
