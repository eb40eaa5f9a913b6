import assert from "node:assert/strict";
import { covers } from "../../../../src/core/rules";
import { parseRules } from "../../../../src/core/rules/parse/parse-rules";
import { findPattern } from "../../../../src/core/rules/pattern";
import { toRules } from "../../../../src/core/rules/rule";

function rulesIn(text: string, paths: string[] = [], folder = "") {
  const parsed = parseRules(text);
  assert.deepEqual(parsed.problems, []);
  return toRules(parsed, { path: ".kanzaki/rules.md", folder }, paths);
}

const placed = (text: string) => rulesIn(text).map((rule) => `${rule.line} ${rule.text}`);

describe("a rule's tags", () => {
  const defaults = { text: "text", severity: "error", scope: "diff", references: [] };
  const cases: [string, object][] = [
    ["text", {}],
    ["!error @diff text", {}],
    ["@diff !warn text", { severity: "warn" }],
    ["!WARN: text", { severity: "warn" }],
    ["！warn　＠state　text", { severity: "warn", scope: "state" }],
    ["!warn本文", { severity: "warn", text: "本文" }],
    ["cafe\u0301\u00a0text", { text: "café text" }],
    ["@file text", { reach: "file" }],
    ["@change text", { reach: "change" }],
    ["@state(docs/a.md, *.{x,y}) text", { scope: "state", references: ["docs/a.md", "*.{x,y}"] }],
    ["＠state（用語集.md、app/(a)/*.ts）text", { scope: "state", references: ["用語集.md", "app/(a)/*.ts"] }],
    ["@state (as agreed) text", { scope: "state", text: "(as agreed) text" }],
    ["@forbid(/a\\/[/)]/i) text", { forbid: "/a\\/[/)]/i" }],
    ["@forbid(`/a*b*/`) text", { forbid: "/a*b*/" }],
    ["@forbid（/（株）/）text", { forbid: "/（株）/" }],
    ["＠when（／ｆｏｏ／）text", { when: "/foo/" }],
    ["text @when(/a/) !warn", { when: "/a/", severity: "warn" }],
    ["@param tags are documented", { text: "@param tags are documented" }],
    ["@file/core is not imported", { text: "@file/core is not imported" }],
    ["Minor rules are tagged !warn", { text: "Minor rules are tagged !warn" }],
    ["text !warn", { severity: "warn" }],
    [
      "text @file, !WARN @state(a.md) <!-- why -->",
      { severity: "warn", reach: "file", scope: "state", references: ["a.md"] },
    ],
    ["@change text !warn @forbid(/a !error/).", { severity: "warn", reach: "change", forbid: "/a !error/" }],
    ["Input is checked before use !warn", { text: "Input is checked before use", severity: "warn" }],
    ["ログを残さない！warn", { text: "ログを残さない", severity: "warn" }],
    ["one\ntwo !warn", { text: "one two", severity: "warn" }],
    ["one !warn\ntwo\n@file", { text: "one two", severity: "warn", reach: "file" }],
    ["one\n@forbid(/a/) two", { text: "one two", forbid: "/a/" }],
    ["!warn\n@file text", { severity: "warn", reach: "file" }],
    ["text\n      and its detail !warn", { severity: "warn" }],
    ["A !warn rule says why", { text: "A !warn rule says why" }],
    ["Nothing says `!warn`", { text: "Nothing says `!warn`" }],
    ['Nothing says "a !warn"', { text: 'Nothing says "a !warn"' }],
    ["!error Nobody downgrades rules to !warn", { text: "Nobody downgrades rules to !warn" }],
    ["Inputs use\n@change", { text: "Inputs use @change" }],
    ["CSS is free of\n!important", { text: "CSS is free of !important" }],
    ["Mail goes to help@file", { text: "Mail goes to help@file" }],
    ["No `<!-- TODO -->` is left <!-- a note -->", { text: "No `<!-- TODO -->` is left" }],
  ];
  for (const [written, expected] of cases) {
    it(`reads ${JSON.stringify(written)}`, () => {
      const [{ text, severity, scope, references, reach, forbid, when }] = rulesIn(`- [ ] ${written}`);
      const actual = { text, severity, scope, references, reach, forbid: forbid?.literal, when: when?.literal };
      assert.deepEqual(JSON.parse(JSON.stringify(actual)), { ...defaults, ...expected });
    });
  }

  it("finds a pattern's match, at once even where backtracking would never end", () => {
    const [plain, nested] = rulesIn("- [ ] @forbid(/b+/i) one\n- [ ] @forbid(/(a+)+$/) two");
    assert.deepEqual(findPattern(plain.forbid!, "😀aBbc"), { start: 3, end: 5 });
    assert.equal(findPattern(nested.forbid!, `${"a".repeat(5000)}!`), undefined);
  });
});

describe("a heading", () => {
  const paths = ["README.md", "Makefile", "api/users.ts"];
  const cases: [string, string, string[]][] = [
    ["## Code (*.ts, *.js)", "Code", ["*.ts", "*.js"]],
    ["## 本文（*.md、*.txt）", "本文", ["*.md", "*.txt"]],
    ["＃＃本文（*.md・*.txt）", "本文", ["*.md", "*.txt"]],
    ["#Code (*.ts)", "Code", ["*.ts"]],
    ["## Code (*.ts *.js; *.css | *.html) ##", "Code", ["*.ts", "*.js", "*.css", "*.html"]],
    ["## Code (*.{js, ts},)", "Code", ["*.{js,ts}"]],
    ['## Code (`*.ts`, !`a/*.ts`, "Part *.md")', "Code", ["*.ts", "!a/*.ts", "Part *.md"]],
    ["## Notes (My Notes/*.md)", "Notes", ["My Notes/*.md"]],
    ["## Pages (app/(auth)/[id]/*.tsx)", "Pages", ["app/(auth)/[id]/*.tsx"]],
    ["## Code (*.ts) (strict)", "Code (strict)", ["*.ts"]],
    ["## Code (*.ts) and docs (*.md)", "Code and docs", ["*.ts", "*.md"]],
    ["## 1) Code (*.ts)", "1) Code", ["*.ts"]],
    ["Code (*.ts)\n---", "Code", ["*.ts"]],
    ["## Front page (README.md) <!-- (old -->", "Front page", ["README.md"]],
    ["## Build (Makefile, Justfile)", "Build", ["Makefile", "Justfile"]],
    ["## Routes (api/)", "Routes", ["api/"]],
    ["## Security (OWASP)", "Security (OWASP)", []],
    ["## Security (API)", "Security (API)", []],
    ["## Important (!)", "Important (!)", []],
    ["## Calls to `eval()` and `f(`", "Calls to `eval()` and `f(`", []],
    ["Code (*.ts)\n==", "Code", ["*.ts"]],
    ["## Uses of now() (*.ts)", "Uses of now()", ["*.ts"]],
    ["## COUNT(*) (*.sql)", "COUNT(*)", ["*.sql"]],
    ["## Tests(*test*)", "Tests", ["*test*"]],
    ["## Images (Dockerfile*)", "Images", ["Dockerfile*"]],
    // As Prettier rewrites them.
    ["## Code (_.ts, _.js, \\*.md)", "Code", ["*.ts", "*.js", "*.md"]],
    ["## Code (!_.md, _.test._, test\\__.py)", "Code", ["!*.md", "*.test.*", "test\\_*.py"]],
    ["## Code (docs/\\*_, app/[id]/_.tsx, __init__.py)", "Code", ["docs/**", "app/[id]/*.tsx", "__init__.py"]],
  ];
  for (const [heading, group, globs] of cases) {
    it(`reads ${JSON.stringify(heading)}`, () => {
      const [rule] = rulesIn(`${heading}\n- [ ] text`, paths);
      assert.deepEqual({ group: rule.group, globs: rule.globs }, { group, globs });
    });
  }

  for (const title of [
    ...["Uses of now()", "now() and today()", "Prefer () => {}", "`make`()", "List<T>()", "Thanks :)", "Range [0, 1)"],
    ...["a) Names, b) Types", "Errors :(", "O(n*m)", "Pointers (char *)", "Calls (*args, **kwargs)"],
    ...["Security (**required**)", "Style (see *Clean Code*)", "[Style](README.md)"],
  ]) {
    it(`takes no globs from ${title}`, () => {
      const [rule] = rulesIn(`## ${title}\n- [ ] text`, paths);
      assert.deepEqual([rule.group, rule.globs], [title, []]);
    });
  }

  it("ends the globs of the one before, at any level", () => {
    const [, rule] = rulesIn("## Code (*.ts)\n- [ ] same\n  ### Other\n- [ ] same");
    assert.ok(covers(rule, "notes.md"));
  });

  it("names only files of its own folder", () => {
    assert.deepEqual(rulesIn("## Front (README.md)\n- [ ] text", paths, "api")[0].globs, []);
  });
});

describe("the layout of a rules file", () => {
  const cases: [string, string, string[]][] = [
    ["a BOM and CRLF", "\uFEFF- [ ] one\r\n\r\n- [ ] two\r\n", ["1 one", "3 two"]],
    ["tabs and wide spaces", "\t-\t[ ]\tone\n　-　[　]　two　\n\u200b-\u00a0[ ] three", ["1 one", "2 two", "3 three"]],
    ["a Japanese keyboard", "－ ［ ］ one\nー　「　」　two", ["1 one", "2 two"]],
    [
      "nested and loose lists",
      "- topic\n    - [ ] one\n\n        - [ ] two\n\n- [ ] three",
      ["2 one", "4 two", "6 three"],
    ],
    ["details", "<details>\n<summary>More</summary>\n- [ ] one\n</details>\n- [ ] two", ["3 one", "5 two"]],
    ["a line under a rule", "- [ ] one\n---\n- [ ] two\n===", ["1 one", "3 two"]],
    ["any list marker", "* [ ] a\n+ [ ] b\n1. [ ] c\n12) [ ] d\n＊　［　］　e", ["1 a", "2 b", "3 c", "4 d", "5 e"]],
    ["ticked boxes", "- [x] one\n* [X]（必須）two", ["1 one", "2 （必須）two"]],
    ["wraps", "- [ ] one \r\ntwo\r\n— three\r\n2. [ ] four\r\nfive", ["1 one two — three", "4 four five"]],
    ["a nested rule's wrap", "- [ ] one\n  - [ ] two\n  three\nfour", ["1 one", "2 two three four"]],
    [
      "wraps in Japanese",
      "- [ ] ログに、\n個人情報を出さ\nない\nAPI\n- [ ] 한국어\n규칙",
      ["1 ログに、個人情報を出さない API", "5 한국어 규칙"],
    ],
    [
      "a wrap above a line",
      "- [ ] one\ntwo\n---\n- [ ] three\nTitle\n---\n- [ ] four",
      ["1 one two", "4 three", "7 four"],
    ],
    [
      "other blocks directly below",
      "- [ ] a\n> quote\n- [ ] b\n| x |\n| - |\n- [ ] c\n**Title**\n- [ ] d\n[x]: y\n- [ ] e\n・item\n- [ ] f\n\u200b\nProse",
      ["1 a", "3 b", "6 c", "8 d", "10 e", "12 f"],
    ],
    ["wavy lines", "～～～\n- [ ] one\n～～～", ["2 one"]],
    ["fences", "```md\n- [ ] no\n```\n````\n```md\n* [x] no\n```\n````\n- [ ] one", ["9 one"]],
    ["comments", "<!--\n- [ ] no\n\n- [ ] no\n-->\n<!-- - [ ] no -->\n- [ ] one", ["7 one"]],
    ["links and notes", "- [a link](url)\n- [x](url)\n[x]: https://example.com\n- [1] Smith\nWrite `- [ ]` first", []],
  ];
  for (const [name, text, expected] of cases) {
    it(`keeps rules on their lines with ${name}`, () => assert.deepEqual(placed(text), expected));
  }

  it("gives a rule what is indented under it", () => {
    const text = [
      "## Code (*.py)",
      "- [ ] outer",
      "  Why.",
      "  - [ ] inner",
      "    Inner's own.",
      "",
      "  ```py bad",
      "  ## comment",
      "    indented()",
      "  ```",
      "      # a comment",
      "Background.",
      "- [ ] last",
    ].join("\n");
    const [outer, inner, last] = rulesIn(text);

    assert.equal(outer.detail, "Why.\n```py bad\n## comment\n  indented()\n```\n    # a comment");
    assert.equal(inner.detail, "Inner's own.");
    assert.deepEqual([last.detail, last.globs], ["", ["*.py"]]);
  });

  it("ends a wrapped text at the first indented line", () => {
    const [{ text, detail }] = rulesIn("- [ ] one\ntwo\n  Why,\nand how. !warn\n\n  More.\n\nBackground.");
    assert.deepEqual([text, detail], ["one two", "Why,\nand how.\n\nMore."]);
  });

  it("keeps a rule's first line for stored dismissals, unless that is another rule", () => {
    const text = "- [ ] !warn a @when(/x/)\nb\n- [ ] c !warn @forbid(/x/)\n- [ ] d\n- [ ] d\ne";
    assert.deepEqual(
      rulesIn(text).map((rule) => rule.formerText),
      ["a", "c !warn", undefined, undefined],
    );
  });

  it("keeps free text as context, under its heading and without comments", () => {
    const text =
      "# Shop\nWe sell tea.\n<!-- private -->\n## A\n- [ ] one\n## B\n- [a link](url)\n- [ ] two\n```\n- [ ] no\n```";
    assert.equal(parseRules(text).context, "# Shop\nWe sell tea.\n\n# B\n- [a link](url)\n```\n- [ ] no\n```");
  });

  it("takes no heading from front matter", () => {
    assert.deepEqual(parseRules("---\nTitle: Rules (draft\n---\n- [ ] one").headings, []);
  });
});
