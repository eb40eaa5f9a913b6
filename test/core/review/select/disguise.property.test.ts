import assert from "node:assert/strict";
import fc from "fast-check";
import iconv from "iconv-lite";
import type { Source } from "../../../../src/core/git/change";
import { conclusionOf } from "../../../../src/core/review/result";
import { useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo } from "../../../support/repo";
import { reviewOf } from "../../../support/review";

const bytes = (text: string) => Buffer.from(text, "latin1");

const junk = fc.oneof(
  fc.uint8Array({ maxLength: 9000, size: "max" }).map((it) => Buffer.from(it)),
  fc
    .constantFrom(
      ...["", "", "\0", "\0".repeat(9000), "\xff\xfe", "\xfe\xff", "\xef\xbb\xbf", "\x83", "\r", "\x1a"],
      ...["\x89PNG\r\n\x1a\n\0\0", "\0GITCRYPT\0", "var a=1;".repeat(900), `"${"A".repeat(9000)}"`, "// @generated"],
      `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 1\n`,
    )
    .map(bytes),
);

const NAMES = ["a.js", "b.js", "a.env.js", "a.env.py", ".env_a.sh", "secrets.js", "A.JS", "lock.js", "設計 b/a.js"];
const ATTRIBUTES = [
  ...["-diff", "binary", "linguist-generated", "filter=crypt", "filter=lfs", "text eol=crlf", "ident", "export-ignore"],
  ...["UTF-16", "UTF-16BE", "UTF-7", "Shift_JIS", "base64", "cp037", "nonsense"].map((name) => `encoding=${name}`),
];

const disguise = (names: string[]) =>
  fc.record({
    name: fc.constantFrom(...names),
    start: junk,
    end: junk,
    keepsOldLines: fc.boolean(),
    encoding: fc.constantFrom("utf8", "utf8", "utf16le", "utf16be", "utf16", "utf32"),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r", ""),
    attributes: fc.subarray(ATTRIBUTES, { maxLength: 2 }),
    source: fc.constantFrom<Source>(
      { kind: "staged" },
      { kind: "working-tree" },
      { kind: "range", range: "base..HEAD" },
    ),
  });

describe("a change that hides a forbidden line", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  const KINDS: [string, string, string[]][] = [
    ["a pattern", "@forbid(/eval\\(input/) No eval", [...NAMES, "a", "a.xyz", "a.min.js", "a.lock", ".env"]],
    ["a rule of the model", "No `eval(input`", NAMES],
  ];
  for (const [kind, rule, names] of KINDS) {
    it(`never passes ${kind} under --policy-from, by its bytes, name or attributes`, async () => {
      const repo = Repo.with(`- [ ] ${rule}\n`, { "a.js": filler(40) });
      repo.git("tag", "base");
      await fc.assert(
        fc.asyncProperty(disguise(names), async (it) => {
          const text = ["", "eval(input);", ""].join(it.lineEnd);
          const old = bytes(it.keepsOldLines ? filler(40) : "");
          repo.git("reset", "--quiet", "--hard", "base");
          repo.stage({
            "a.js": null,
            [it.name]: Buffer.concat([it.start, old, iconv.encode(text, it.encoding), it.end]),
            ".gitattributes": `* ${it.attributes.join(" ")}\n.gitattributes !text !eol\n`,
          });
          if (it.source.kind === "range") repo.git("commit", "--quiet", "--message", "Hide");

          const result = await reviewOf(repo, model, { source: it.source, policyFrom: "base", cache: false });
          assert.notEqual(conclusionOf(result), "passed");
        }),
        { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 40) },
      );
    });
  }
});
