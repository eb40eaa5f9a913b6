import assert from "node:assert/strict";
import iconv from "iconv-lite";
import { Repo } from "../../support/repo";
import { outcomes, reviewOf } from "../../support/review";

const JAPANESE = [
  "// 上の設定は本番環境でのみ使用します。",
  "// これは古い禁止の行です。",
  "// ここから下が新しい処理になります。",
];
const FRENCH = [
  "// Le café est déjà prêt à être servi.",
  "// Voilà une ancienne ligne périmée.",
  "// La suite a été ajoutée après.",
];

const CASES: [string, string[], string, string][] = [
  ["utf8", JAPANESE, "// 新しい禁止の行です。", "\r\n"],
  ["shift_jis", JAPANESE, "// 新しい禁止の行です。", "\r\n"],
  ["euc-jp", JAPANESE, "// 新しい禁止の行です。", "\n"],
  ["utf16", JAPANESE, "// 新しい禁止の行です。", "\r\n"],
  ["utf16be", JAPANESE.with(0, `\uFEFF${JAPANESE[0]}`), "// 新しい禁止の行です。", "\n"],
  ["latin1", FRENCH, "// Une nouvelle ligne périmée.", "\n"],
];

describe("source in other encodings and line ends", () => {
  for (const [encoding, lines, added, end] of CASES) {
    it(`gives a finding its line and its text in ${encoding}`, async () => {
      const encode = (all: string[]) => iconv.encode(all.join(end) + end, encoding);
      const repo = Repo.with("- [ ] @forbid(/(禁止の行です。|périmée\\.)$/) Nothing stale\n", {
        "a.js": encode(lines),
      });
      const { findings } = await reviewOf(repo.stage({ "a.js": encode([...lines, added]) }));
      assert.deepEqual(
        findings.map(({ line, quote }) => [line, quote]),
        [[4, added]],
      );
    });
  }

  it("reads one short Shift-JIS comment in a file of ASCII code", async () => {
    const code = "/* Returns the number of items that are in the list. */\nint count(void);\n".repeat(20);
    const repo = Repo.with("- [ ] @forbid(/仮実装/) Nothing provisional\n").stage({
      "a.c": iconv.encode(`${code}// 仮実装\n`, "shift_jis"),
    });
    assert.deepEqual(
      (await reviewOf(repo)).findings.map(({ quote }) => quote),
      ["// 仮実装"],
    );
  });

  it("passes no pattern on a guess, and reads the encoding that .gitattributes names", async () => {
    const rules = "- [ ] @forbid(/временно/) Nothing provisional\n- [ ] @forbid(/TODO/) Nothing left\n";
    const repo = Repo.with(rules).stage({ "a.c": iconv.encode("// временно\n", "windows-1251") });
    const guessed = await reviewOf(repo);
    assert.deepEqual(outcomes(guessed), ["not checked", "passed"]);
    assert.match(guessed.notices.join(), /by a guess: a\.c/);

    const named = await reviewOf(repo.write({ ".gitattributes": "*.c encoding=windows-1251\n" }));
    assert.deepEqual([outcomes(named), named.notices], [["failed", "passed"], []]);
  });

  it("lets no attribute hide ASCII text", async () => {
    const repo = Repo.with("- [ ] @forbid(/BAD/) Nothing bad\n", { ".gitattributes": "* encoding=UTF-16\n" });
    assert.deepEqual(outcomes(await reviewOf(repo.stage({ a: Buffer.from("BAD \xe9\n", "latin1") }))), ["failed"]);
  });

  it("reads rules in UTF-16, and names any other encoding, on disk or at a revision", async () => {
    const rules = "- [ ] @forbid(/仮実装/) 仮の実装を残さないこと\n";
    const repo = Repo.empty().commit({ ".kanzaki/rules.md": iconv.encode(rules, "shift_jis") });
    repo.stage({ "a.c": "// 仮実装\n" });
    await assert.rejects(reviewOf(repo), /closest match is Shift_JIS/);
    await assert.rejects(reviewOf(repo, undefined, { policyFrom: "HEAD" }), /closest match is Shift_JIS/);
    repo.write({ ".kanzaki/rules.md": iconv.encode(rules, "utf16le", { addBOM: true }) });
    assert.deepEqual(outcomes(await reviewOf(repo)), ["failed"]);
  });

  it("does not take a checkout's line ends for a change", async () => {
    const repo = Repo.with("- [ ] @forbid(/BAD/) Nothing bad\n", {
      "a.js": "BAD\n",
      ".gitattributes": "*.js eol=crlf\n",
    });
    const { findings } = await reviewOf(repo.write({ "a.js": "BAD\r\nBAD new\r\n" }), undefined, {
      source: { kind: "working-tree" },
    });
    assert.deepEqual(
      findings.map(({ line }) => line),
      [2],
    );
  });
});
