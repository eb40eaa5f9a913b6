import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lexer, type Tokens } from "marked";
import { parseRules } from "../../../src/core/rules/parse/parse-rules";
import { TAG_NAMES } from "../../../src/core/rules/parse/tag-names";

const read = (path: string) => readFileSync(join(__dirname, "../../..", path), "utf8");
const tokens = lexer(read("docs/rules.md"));

/** The code in each cell of the table whose first column has this title. */
function table(title: string): string[][][] {
  const { rows } = tokens.find((it) => it.type === "table" && it.header[0].text === title) as Tokens.Table;
  return rows.map((row) => row.map((cell) => cell.tokens.flatMap((it) => (it.type === "codespan" ? it.text : []))));
}

describe("the manual of the rules file", () => {
  it("has samples that are valid, with a rule for each checkbox", () => {
    const samples = tokens.filter((token): token is Tokens.Code => token.type === "code" && token.lang === "markdown");
    assert.ok(samples.length > 0);
    for (const { text } of samples) {
      const { rules, problems } = parseRules(text);
      assert.deepEqual([problems, rules.length], [[], text.match(/^- \[ \]/gm)!.length]);
    }
  });

  it("lists every format error, with an example that raises it", () => {
    const rows = table("Code");
    const codes = [...read("src/core/rules/parse/problem.ts").matchAll(/\| "([\w-]+)"/g)].map(([, code]) => code);

    assert.deepEqual(rows.map(([[code]]) => code).sort(), codes.sort());
    for (const [code, example] of rows) {
      assert.deepEqual(
        parseRules(example.join("\n")).problems.map((problem) => problem.code),
        code,
      );
    }
  });

  it("lists every tag", () => {
    assert.deepEqual([...new Set(table("Tag").map(([[tag]]) => tag.replace(/\(.*/, "")))], TAG_NAMES);
  });
});
