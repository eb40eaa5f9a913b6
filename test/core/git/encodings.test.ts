import assert from "node:assert/strict";
import iconv from "iconv-lite";
import { useModel, type ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { locations, outcomes, reviewOf } from "../../support/review";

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
  let model: ModelServer;
  useModel((server) => (model = server));

  for (const [encoding, lines, added, end] of CASES) {
    it(`gives a finding its line and its text in ${encoding}`, async () => {
      const encode = (all: string[]) => iconv.encode(all.join(end) + end, encoding);
      const repo = Repo.with("- [ ] @forbid(/(禁止の行です。|périmée\\.)$/) Nothing stale\n", {
        "a.js": encode(lines),
        ".gitattributes": encoding.startsWith("utf") ? "" : `*.js encoding=${encoding}\n`,
      });
      const { findings } = await reviewOf(repo.stage({ "a.js": encode([...lines, added]) }));
      assert.deepEqual(
        findings.map(({ line, quote }) => [line, quote]),
        [[4, added]],
      );
    });
  }

  it("guesses no encoding: patterns read the ASCII, and other rules wait for .gitattributes", async () => {
    const rules = "- [ ] @forbid(/временно/) Not for now\n- [ ] @forbid(/TODO/) Nothing left\n- [ ] No `oops`\n";
    const repo = Repo.with(rules).stage({ "a.c": iconv.encode("// временно, Привет\n", "windows-1251") });
    const undeclared = await reviewOf(repo, model);
    assert.deepEqual(outcomes(undeclared), ["not checked", "passed", "not checked"]);
    assert.match(undeclared.rules[2].unchecked[0].reason, /"\*\.c encoding=/);
    assert.doesNotMatch(model.sent, /\p{Script=Han}/u);

    const declared = await reviewOf(repo.stage({ ".gitattributes": "*.c encoding=windows-1251\n" }), model);
    assert.deepEqual(outcomes(declared), ["failed", "passed", "passed"]);
    assert.match(model.sent, /Привет/);
  });

  it("finds a forbidden word on a line that does not decode", async () => {
    const repo = Repo.with("- [ ] @forbid(/TODO/) Nothing left\n");
    const result = await reviewOf(repo.stage({ "a.c": iconv.encode("x\n// 仮実装 TODO\n", "shift_jis") }));
    assert.deepEqual(locations(result), ["a.c:2"]);
  });

  it("blocks nothing for a stray byte on an untouched line", async () => {
    const old = Buffer.from("// \xa9 1999 Jos\xe9\n", "latin1");
    const repo = Repo.with("- [ ] No `oops`\n- [ ] @state No `slow`\n- [ ] @forbid(/é/) Plain\n", { "a.c": old });
    const result = await reviewOf(repo.stage({ "a.c": Buffer.concat([old, Buffer.from("// 新しい\n")]) }), model);
    assert.deepEqual(outcomes(result), ["passed", "passed", "passed"]);
    assert.match(model.sent, /2\+\/\/ 新しい/);
  });

  it("does not pass a file that is judged whole, if its words do not decode", async () => {
    const repo = Repo.with("- [ ] No `oops`\n", { "a.c": iconv.encode("// Привет\n", "windows-1251") });
    const result = await reviewOf(repo, model, { source: { kind: "files", paths: ["a.c"] } });
    assert.deepEqual(outcomes(result), ["not checked"]);
  });

  for (const encoding of ["utf16le", "utf16be"]) {
    it(`does not pass UTF-8 that was appended to ${encoding}`, async () => {
      const old = iconv.encode("Write-Host 'この値は以上です'\r\n", encoding, { addBOM: true });
      const repo = Repo.with("- [ ] @forbid(/^Remove-Item/) No removal\n- [ ] No `oops`\n", { "a.ps1": old });
      for (const line of ["Remove-Item x\n", "Remove-Item xy\n", "#\nRemove-Item -Recurse -Force C:/Temp/x"]) {
        const result = await reviewOf(repo.stage({ "a.ps1": Buffer.concat([old, Buffer.from(line)]) }), model);
        assert.deepEqual([outcomes(result), locations(result)], [["failed", "not checked"], ["a.ps1:2"]], line);
      }
    });
  }

  it("passes real Japanese and Chinese in UTF-16", async () => {
    const text =
      "// この値は以上です。ありがとうございますありがとうございます\n// 使用中文注释说明函数的作用以及参数\n// ──────────────";
    const repo = Repo.with("- [ ] No `oops`\n").stage({ "a.cs": iconv.encode(text, "utf16") });
    assert.deepEqual(outcomes(await reviewOf(repo, model)), ["passed"]);
  });

  it("does not pass UTF-8 that was appended to a file in a declared encoding", async () => {
    const old = iconv.encode("// Привет\n", "windows-1251");
    const repo = Repo.with("- [ ] No `oops`\n", { ".gitattributes": "*.c encoding=windows-1251\n", "a.c": old });
    const result = await reviewOf(repo.stage({ "a.c": Buffer.concat([old, Buffer.from("// временно\n")]) }), model);
    assert.deepEqual(outcomes(result), ["not checked"]);
  });

  it("reads UTF-16 with no byte order mark where .gitattributes names it", async () => {
    const repo = Repo.with("- [ ] No `oops`\n").stage({ "a.txt": iconv.encode("an oops here\n", "utf16le") });
    assert.equal((await reviewOf(repo, model)).rules[0].unchecked.length, 1);
    const declared = await reviewOf(repo.stage({ ".gitattributes": "a.txt encoding=UTF-16LE\n" }), model);
    assert.deepEqual([locations(declared), declared.rules[0].unchecked], [["a.txt:1"], []]);
  });

  it("lets no attribute hide ASCII text", async () => {
    const repo = Repo.with("- [ ] @forbid(/BAD/) Nothing bad\n", { ".gitattributes": "* encoding=UTF-16\n" });
    assert.deepEqual(outcomes(await reviewOf(repo.stage({ a: Buffer.from("BAD \xe9\n", "latin1") }))), ["failed"]);
  });

  it("reads rules in UTF-16, and names any other encoding, on disk or at a revision", async () => {
    const rules = "- [ ] @forbid(/仮実装/) 仮の実装を残さないこと\n";
    const repo = Repo.empty().commit({ ".kanzaki/rules.md": iconv.encode(rules, "shift_jis") });
    repo.stage({ "a.c": "// 仮実装\n" });
    await assert.rejects(reviewOf(repo), /Save it as UTF-8/);
    await assert.rejects(reviewOf(repo, undefined, { policyFrom: "HEAD" }), /Save it as UTF-8/);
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
