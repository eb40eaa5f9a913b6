import assert from "node:assert/strict";
import fc from "fast-check";
import { marked } from "marked";
import { inert } from "../../../src/core/report/inert";

const ACTIVE = [
  ...["@all", "@org/team", "#12", "GH-12", "a/b#3", "!4", "~bug", "%1", "$5", "&6", "0123abcd", ":tada:", "a@b.co"],
  ...["![x](//e.co/p)", "[x]: y", "<img src=x>", "<!-- kanzaki -->", "&#64;all", "https://e.co", "www.e.co"],
  ...["/close", "/kanzaki dismiss", "```suggestion", "~~~", "::error::", "##[error]", "$$", "[[_TOC_]]"],
];
const FILLER = [
  "`",
  "``",
  "\\",
  "\n",
  "\r",
  "\t",
  " ",
  "    ",
  "-",
  "1.",
  "2)",
  ":",
  ">",
  "#",
  "*",
  "_",
  "|",
  "=",
  "(",
  "語",
  "a",
];

describe("inert Markdown", () => {
  for (const [text, expected] of [
    ["It isn't read (see src/app.ts), so `a b` fails.", "It isn't read (see src/app.ts), so `a b` fails."],
    ["Ask @bob about #12.", "Ask `@bob` about `#12`."],
    ["これは@bobの`x`です。", "これは`@bob`の`x`です。"],
    ["Fine.\n/merge", "Fine. `/merge`"],
    ["1. First", "1\\. First"],
    ["1.5 is less", "1.5 is less"],
    ["`<!-- kanzaki -->`", "`<\\!-- kanzaki -->`"],
  ]) {
    it(`writes ${JSON.stringify(text)} to be read`, () => assert.equal(inert(text), expected));
  }

  it("renders as one paragraph, with nothing active outside its code spans", () => {
    const texts = fc.array(fc.constantFrom(...ACTIVE, ...FILLER), { maxLength: 8 }).map((parts) => parts.join(""));
    const check = (text: string) => {
      const markdown = inert(text);
      assert.doesNotMatch(markdown, /[\r\n]|<!--|##\[|^\s*(\/|::)/);
      const [block, ...rest] = marked.lexer(markdown) as any[];
      assert.deepEqual([block?.type ?? "paragraph", rest], ["paragraph", []]);
      for (const { type, raw } of block?.tokens ?? []) {
        assert.match(type, /^(text|escape|codespan)$/);
        assert.ok(type === "codespan" || !/[@#~%$&<[`]|![\d]|GH-12|0123abcd|:tada:|www\.|:\/\//.test(raw), raw);
      }
    };
    fc.assert(fc.property(texts, check), { seed: 1, numRuns: 3000 });
  });
});
