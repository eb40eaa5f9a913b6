import assert from "node:assert/strict";
import { findWarnings, parseRules, repairsFor } from "../../../src/core/rules";

const PATHS = ["README.md", "docs/a.md", "src/a.ts", "src/a.test.ts", "src/components/b.tsx", "a.css", "api/b.go"];
const warningsIn = (text: string) =>
  findWarnings(parseRules(text), "", PATHS).filter(({ code }) => code !== "unused-glob");

const rule = (...texts: string[]) => texts.map((text) => `- [ ] ${text}`);
const heading = (...texts: string[]) => texts.map((text) => `${text}\n- [ ] a`);
const fence = (...labels: string[]) => labels.map((label) => `- [ ] a\n  \`\`\`${label}\n  x\n  \`\`\``);

/** A text with its slip between « and », and the text after its first repairs. */
const cases: Record<string, string[][]> = {
  "unread-tag": [
    rule("«!警告» ログを残す", "!warn ログを残す", "`!警告` ログを残す"),
    rule("«！警告»ログを残す", "!warn ログを残す"),
    rule("«【警告】»ログを残す", "!warn ログを残す"),
    rule("ログを残す«！警告»", "ログを残す !warn"),
    rule("@state «!エラー» ログを残す", "@state !error ログを残す"),
    ...["warn:", "Warning:", "[warn]", "(WARN)", "**!warn**", "@warning", "! warn", "nit:"].map((typed) =>
      rule(`«${typed}» No sleep`, "!warn No sleep", `\`${typed}\` No sleep`),
    ),
    rule("No sleep «!warning»", "No sleep !warn"),
    rule("No sleep «!wran» @file", "No sleep !warn @file"),
    rule("No sleep\nin tests «(warn)».", "No sleep\nin tests !warn."),
    rule("No sleep «@chnage»", "No sleep @change"),
    rule("«@forbidden /TODO/» None is left", "@forbid(/TODO/) None is left", "`@forbidden /TODO/` None is left"),
    rule("None is left «@forbit(/x/)»", "None is left @forbid(/x/)"),
    rule("None is left «@forbid /a b/i» !warn", "None is left @forbid(/a b/i) !warn"),
    rule("None is left «@forbid(a.b)»", "None is left @forbid(/a\\.b/)"),
    rule("None is left\n  «@forbit(/f(x)/)»", "None is left\n  @forbid(/f(x)/)"),
    rule("«forbid(/x/)» None is left", "@forbid(/x/) None is left"),
    rule("«@forbid/x/» None is left", "@forbid(/x/) None is left"),
    rule("«＠禁止（／（仮）／）»残さない", "@forbid(/（仮）/) 残さない"),
    rule("Has a timeout «@wehn(/fetch/)»", "Has a timeout @when(/fetch/)"),
  ],
  "unread-glob": [
    heading("## Styles [«*.css»]", "## Styles (*.css)", "## Styles [*.css] (*)"),
    heading("## Tests «*.test.ts» <!-- c -->", "## Tests (*.test.ts) <!-- c -->"),
    heading("## Code: `«src/**`, `*.{ts,tsx}»`", "## Code (src/**, *.{ts,tsx})"),
    heading("## 見た目【«＊.css»】", "## 見た目 (*.css)"),
    heading("## How «*.ts» files look", "## How *.ts files look (*.ts)"),
    heading("## Docs [«docs/»]", "## Docs (docs/)"),
    heading("## Styles [«.css»]", "## Styles (*.css)"),
    heading("## Code («.ts, .tsx»)", "## Code (*.ts, *.tsx)", "## Code (.ts, .tsx) (*)"),
    heading("## Code («ts, tsx»)", "## Code (*.ts, *.tsx)"),
    heading("## Code («scr/»)", "## Code (src/)"),
    heading("## Code («src/compnents»)", "## Code (src/components)"),
    heading("## Code («compnents»)", "## Code (components/)"),
    heading("## Code («docs»)", "## Code (docs/)"),
    heading("## Code («READNE.md»)", "## Code (README.md)"),
    heading("## Later («migrations/»)", "## Later (migrations/**)"),
  ],
  "misspelt-glob": [
    heading("## Code («scr/**/*.ts»)", "## Code (src/**/*.ts)"),
    heading("## Code (*.ts, «.tsx»)", "## Code (*.ts, *.tsx)"),
    rule("@state(«dosc/a.md») b", "@state(docs/a.md) b"),
  ],
  "nested-heading": [
    heading("## A (`*.ts`, !b*)\n### «B»", "## A (`*.ts`, !b*)\n### B (`*.ts`, !b*)", "## A (`*.ts`, !b*)\n### B (*)"),
    heading("A (*.ts)\n===\n## B\n### «C (OWASP)» ###", "A (*.ts)\n===\n## B\n### C (OWASP) (*.ts) ###"),
  ],
  "unindented-example": [
    ["- [ ] a\n«```ts bad»\n  x\n```\n- [ ] b", "- [ ] a\n  ```ts bad\n    x\n  ```\n- [ ] b"],
    [
      "1. [ ] a\n\nNo:\n\n«```bad»\nx\n```\n\n```good\ny\n```\n\nProse",
      "1. [ ] a\n\n   No:\n\n   ```bad\n   x\n   ```\n\n   ```good\n   y\n   ```\n\nProse",
    ],
  ],
  "unread-example": [
    ...[
      "ts NG",
      "bad ts",
      "ts:bad",
      "ts (bad)",
      "ts 悪い例",
      "ts ❌",
      "ts-bad",
      "ts bad example",
      "ts bad: it leaks",
    ].map((label) => fence(`«${label}»`, "ts bad")),
    fence("«c++ OK»", "c++ good"),
    fence("«good ts src/a.ts»", "ts good src/a.ts"),
    fence("«NG»", "bad"),
  ],
};

for (const [code, examples] of Object.entries(cases)) {
  describe(`the warning ${code}`, () => {
    for (const [marked, ...repaired] of examples) {
      it(`is placed and repaired in ${JSON.stringify(marked)}`, () => {
        const text = marked.replace(/[«»]/g, "");
        const line = marked.split("\n").findIndex((it) => it.includes("«")) + 1;
        const source = marked.split("\n")[line - 1];
        const warnings = warningsIn(text);
        assert.deepEqual(parseRules(text).problems, []);
        assert.deepEqual(
          warnings.map((it) => [it.code, it.line, it.column, it.endColumn]),
          [[code, line, source.indexOf("«") + 1, source.indexOf("»")]],
        );

        const results = repairsFor(warnings[0], text).map(({ line, endLine, lines }) =>
          text
            .split("\n")
            .toSpliced(line - 1, endLine - line, ...lines)
            .join("\n"),
        );
        assert.deepEqual(results.slice(0, repaired.length), repaired);
        const left = results.flatMap((result) => [...parseRules(result).problems, ...warningsIn(result)]);
        assert.deepEqual(
          left.filter((it) => it.code !== "no-match"),
          [],
        );
      });
    }
  });
}

describe("rules that say what they mean", () => {
  const sound = [
    ...rule("Warnings are fixed", "No CSS uses !important", "`warn:` is the log's prefix", "Inputs use @chnage"),
    ...rule("@param tags are there", "Links use @see /docs/api/ first", "Nothing is written when /tmp/ is full"),
    ...rule("@forbid(/@forbit(a)/) b", "Error::Other is not used", "警告を無視しない", 'Steps start with @When("a")'),
    ...heading("## Security (OWASP)", "## Builds (CI/CD)", "## Input (read/write)", "## Runtime (.NET)", "## A (API)"),
    ...heading("## **Read this.**", "## Comments /* */", "## Node.js", "## Style (optional)", "## Web (Node.js)"),
    ...heading(
      "## A (*.ts)\n## B",
      "## A (*.ts)\n### B (*.css)",
      "## A (*)\n### B",
      "## Docs (docs/, docz/)",
      "## Web (app)",
    ),
    "## A (*.ts)\n- [ ] a\n### Background\nProse.",
    "## Layout of src/*.ts\nProse.",
    "```ts bad\nx\n```\n- [ ] a\n```sh\nnpm test\n```",
    ...fence("ts", "ts bad", "good", "diff BAD src/a.ts", "make bad Makefile", "md good docs/my notes.md", "bad .env"),
  ];
  for (const text of sound) {
    it(`get no warning: ${JSON.stringify(text)}`, () => assert.deepEqual(warningsIn(text), []));
  }
});
