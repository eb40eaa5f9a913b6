import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { parse } from "yaml";
import { addToLefthook } from "../../src/core/git/lefthook";
import { KANZAKI, kanzaki, run } from "../support/cli";
import { provideProgram } from "../support/provide-program";
import { Repo } from "../support/repo";

const RULES = "- [ ] @forbid(/BAD/) Nothing bad\n";
const OTHER = "pre-commit:\n  commands:\n    other:\n      run: touch ran\n";

describe("kanzaki init --hook, beside lefthook", () => {
  let lefthook: string;

  before(async function () {
    this.timeout(300_000);
    lefthook = (await provideProgram("lefthook")) ?? this.skip();
  });

  for (const isInstalled of [true, false]) {
    it(`outlasts lefthook's ${isInstalled ? "next" : "first"} install`, async () => {
      const repo = Repo.with(RULES, { "lefthook.yml": OTHER });
      mkdirSync(repo.path("node_modules/.bin"), { recursive: true });
      symlinkSync(KANZAKI, repo.path("node_modules/.bin/kanzaki"));
      const options = { env: { LEFTHOOK_BIN: lefthook } };
      const install = () => run(repo, [lefthook, "install"]);
      const commit = (text: string) => run(repo.stage({ "a.js": text }), ["git", "commit", "-m", "Try"], options);

      await (isInstalled && install());
      await kanzaki(repo, ["init", "--hook"]);
      assert.equal((await commit("BAD\n")).code, 1);
      await install();
      const refused = await commit("BAD\n");
      assert.match(refused.stdout + refused.stderr, /a\.js:1/);
      assert.equal(refused.code, 1);
      assert.equal((await commit("fine\n")).code, 0);
      assert.ok(existsSync(repo.path("ran")));
    });
  }

  it("says that the review will not last where it cannot extend the settings", async () => {
    const repo = Repo.with(RULES, { "lefthook.toml": '[pre-commit.commands.other]\nrun = "true"\n' });
    await run(repo, [lefthook, "install"]);
    assert.match((await kanzaki(repo, ["init", "--hook"])).stdout, /lasts until lefthook next writes the hook/);
  });
});

describe("lefthook's settings", () => {
  const texts = {
    "commands and other hooks": `# Ours\n${OTHER}\n# Theirs\npre-push:\n  jobs: [{ run: a }]\n`,
    "jobs only": "pre-commit:\n  jobs:\n    - run: a # why\n",
    "a script at the end": "pre-commit:\n  commands:\n    other:\n      run: |\n        a\n        b\n\nrc: x\n",
    "no such hook": "pre-push:\n  commands: { a: { run: b } }\n",
    "only comments": "# pre-commit:\n#   commands:\n",
    "wide indentation and no last line end": OTHER.replaceAll("  ", "    ").trimEnd(),
    "a BOM and CRLF": `\uFEFF${OTHER.replaceAll("\n", "\r\n")}`,
  };

  for (const [name, text] of Object.entries(texts)) {
    it(`gain the review once, and keep all else, with ${name}`, () => {
      const repo = Repo.empty().write({ ".lefthook.yml": text });
      [1, 2].forEach(() => assert.equal(addToLefthook(repo.root), repo.path(".lefthook.yml")));

      const extended = repo.read(".lefthook.yml");
      const expected = parse(text) ?? {};
      ((expected["pre-commit"] ??= {}).commands ??= {}).kanzaki = parse(extended)["pre-commit"].commands.kanzaki;
      assert.deepEqual(parse(extended), expected);
      assert.equal(extended.match(/kanzaki check/g)!.length, 1);
      assert.ok(text.split(/\r?\n/).every((line) => extended.includes(line)));
      assert.equal(/[^\r]\n/.test(extended), !text.includes("\r"));
    });
  }

  it("are left alone when lines cannot be added to them", () => {
    for (const text of ["pre-commit: { commands: { a: { run: b } } }\n", "a: [\n", "pre-commit: *other\n"]) {
      const repo = Repo.empty().write({ "lefthook.yml": text });
      assert.equal(addToLefthook(repo.root), undefined);
      assert.equal(repo.read("lefthook.yml"), text);
    }
  });
});
