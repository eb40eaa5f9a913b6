import assert from "node:assert/strict";
import fc from "fast-check";
import micromatch from "micromatch";
import { matcherFor } from "../../../src/core/rules/glob-matcher";
import { globTest } from "../../../src/core/rules/globs";
import { matchesOf } from "../../../src/core/rules/matches";
import { parseRules } from "../../../src/core/rules/parse/parse-rules";
import { findUnmatched } from "../../../src/core/rules/editing/unmatched";

describe("globs", () => {
  const cases: [globs: string[], taken: string[], left: string[]][] = [
    [[], ["a", ".b/c"], []],
    [["*.ts"], ["a.ts", "x/y/A.TS", ".hidden/.a.ts", "line\nbreak.ts", "../outside.ts"], ["a.tsx", "a.ts/b"]],
    [["src/*.ts"], ["src/a.ts", "app/src/a.ts"], ["src/x/a.ts", "mysrc/a.ts"]],
    [["**/*.js"], ["a.js", "x/a.js"], ["a.json"]],
    [["docs/**.md"], ["docs/a.md", "docs/x/a.md"], ["a.md"]],
    [["*.{js,ts}"], ["a.js", "x/a.ts"], ["a.css"]],
    [["*.(js|ts)"], ["a.js", "x/a.ts"], ["a.css"]],
    [
      ["*.[jt]s", "[0-9].md", "[!a]b.txt"],
      ["a.js", "7.md", "cb.txt"],
      ["a.cs", "x.md", "ab.txt"],
    ],
    [["app/(auth)/[id]/*.tsx"], ["app/(auth)/[id]/page.tsx"], ["app/auth/[id]/page.tsx", "app/(auth)/i/page.tsx"]],
    [
      ["[[...slug]].tsx", "+page.*", "@a/$b.ts"],
      ["x/[[...slug]].tsx", "+page.js", "@a/$b.ts"],
      ["s.tsx", "page.js"],
    ],
    [
      ["/src/*.ts", "./*.md"],
      ["src/a.ts", "a.md"],
      ["app/src/a.ts", "x/a.md"],
    ],
    [["docs/"], ["docs/a", "x/docs/y/a"], ["docs", "docs.md"]],
    [["src/api", "{a,b}"], ["src/api", "src/api/x.ts", "b/x"], ["src/apis/x.ts"]],
    [["!*.test.ts", "*.ts"], ["a.ts"], ["a.test.ts", "a.md"]],
    [["!vendor/", "！*.md"], ["a.ts"], ["x/vendor/a.ts", "a.md"]],
    [["src\\*.ts", "test\\_*.py"], ["src/a.ts", "test_a.py"], ["a.ts"]],
    [["設計/＊.md", "ガイド.md"], ["設計/メモ.md", "ガイド.md".normalize("NFD")], ["メモ.md"]],
    [
      ["/設計.md", ".*/"],
      ["設計.md", "x/.github/a"],
      ["x/設計.md", ".env"],
    ],
    [["*.!(js|ts)"], ["a.css", "x/a.json"], ["a.js", "a.b.ts", "a"]],
    [["src/**/!(*.test|*.spec).ts"], ["src/a.ts", "src/x/a.b.ts"], ["src/a.test.ts", "src/x/a.spec.ts", "a.ts"]],
    [["{src/!(a|b)/*.ts,*.md}"], ["src/c/x.ts", "a.md"], ["src/a/x.ts"]],
  ];
  for (const [globs, taken, left] of cases) {
    it(`(${globs.join(", ")}) take what a person means`, () => {
      assert.deepEqual([...taken, ...left].filter(globTest(globs, "")), taken);
      assert.deepEqual(matchesOf(globs, "", [...taken, ...left]).examples.sort(), taken.toSorted());
    });
  }

  // A matcher that backtracks would not finish any of these.
  it("finish however many ways there are to split a name", () => {
    const paths = [`b/${"a".repeat(250)}`, `b/${"a/".repeat(200)}a`];
    for (const piece of ["*a", "**/a/", "{a,aa,*}", "*(a|aa)", "?*"]) {
      assert.deepEqual(paths.filter(globTest([`${piece.repeat(30)}[b]`], "")), []);
    }
    assert.deepEqual(paths.filter(globTest([`${"*a".repeat(30)}!(x|y)?[b]`], "")), []);
    assert.deepEqual([...paths, `${paths[0]}b`].filter(globTest(["*a*a*a*a*a*a*a*a*a*b"], "")), [`${paths[0]}b`]);
  });

  it("take the names that micromatch takes", () => {
    const pieces = ["a", "b", "é", "*", "**/", "/", "?", ".*", "{a,b}", "{a/**,b}", "{,a}", "[ab]", "[^a]", "@(a|b)"];
    const parts = ["a", "b", "ab", "a.b", ".a", "é"];
    const names = [...parts, ...parts.flatMap((one) => parts.flatMap((two) => [`${one}/${two}`, `a/${one}/${two}`]))];
    const property = fc.property(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }), (some) => {
      const native = micromatch.makeRe(some.join(""), { dot: true, windows: false });
      assert.deepEqual(
        names.filter(matcherFor(some.join(""))),
        names.filter((name) => native.test(name)),
      );
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it("stay in their folder, and anchor there", () => {
    const paths = ["api/src/a.ts", "api/x/src/a.ts", "src/a.ts", "api2/src/a.ts"];
    assert.deepEqual(paths.filter(globTest(["/src/*.ts"], "api")), ["api/src/a.ts"]);
  });
});

describe("globs that match nothing", () => {
  const paths = [".kanzaki/rules.md", "a.ts", "api/b.ts", "api/terms.txt"];
  const found = (text: string, folder = "", among = paths) =>
    findUnmatched(parseRules(text), folder, among).map(
      ({ code, line, column, endColumn }) => `${code} ${text.split("\n")[line - 1].slice(column - 1, endColumn - 1)}`,
    );

  it("are found as a whole list, or alone in a list that takes files", () => {
    const text = "## A (*.py, *.md)\n## B (*.ts, *.tsx, !*.js)\n## C (*.ts, !*.ts)\n- [ ] @state(term.txt) a";
    assert.deepEqual(found(text), [
      "no-match *.py, *.md",
      "unused-glob *.tsx",
      "no-match *.ts, !*.ts",
      "misspelt-glob term.txt",
    ]);
  });

  it("are not sought in a title, or in a project with no files yet", () => {
    assert.deepEqual(found("## Security (OWASP)\n- [ ] @state(terms.txt) a"), []);
    assert.deepEqual(found("## A (*.py)", "", [".kanzaki/rules.md"]), []);
  });

  it("are judged within the rules' own folder", () => {
    assert.deepEqual(found("## A (/a.*)\n## B (/b.*)", "api"), ["no-match /a.*"]);
  });
});
