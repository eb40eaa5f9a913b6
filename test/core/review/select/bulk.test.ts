import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { addScar } from "../../../../src/core/scars";
import { useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo, tempFolder } from "../../../support/repo";
import { locations, reviewOf } from "../../../support/review";
import { open } from "../../scars/open";

const RULES = "- [ ] @forbid(/BAD/) Nothing bad\n";
const SCAR = "// @kizu[ask]: why?\n";

describe("a change that is mostly skipped files", () => {
  it("gives the same findings when its patch is too large to take", async () => {
    const repo = Repo.with(RULES, { ".kanzaki/ignore": "vendor/\n", "a.js": "BAD old\n", "same.js": "BAD\n" });
    const bulk = `${"x".repeat(999)}\n`.repeat(1900);
    const vendor = Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`vendor/${number}.txt`, bulk]));
    repo.stage({ ...vendor, "a.js": "BAD old\nBAD new\n" }).write({ "same.js": "BAD\n" });
    for (const kind of ["staged", "working-tree"] as const) {
      const result = await reviewOf(repo, undefined, { source: { kind } });
      assert.deepEqual([locations(result), result.files.length], [["a.js:2"], 6]);
    }
  });

  it("still reports the scars that it adds to them, and quotes no ignored one", async () => {
    const repo = Repo.with(RULES, { ".kanzaki/ignore": "vendor/\n", "vendor/old.js": `${SCAR}a();\n` });
    repo.stage({ "vendor/old.js": `${SCAR}a();\nb();\n`, "vendor/a.js": `a();\n${SCAR}`, "a.generated.ts": SCAR });
    for (const source of [{ kind: "staged" }, { kind: "range", range: "HEAD" }] as const) {
      const result = await reviewOf(repo, undefined, { source });
      assert.deepEqual(locations(result), ["a.generated.ts:1", "vendor/a.js:2"]);
      assert.equal(result.findings[1].quote, undefined);
    }
  });
});

describe("a package folder in a change", () => {
  it("is searched only for the scars that were left here", async () => {
    const repo = Repo.with(RULES, { ".kanzaki/ignore": "vendor/\n" }).write({ "vendor/0.js": "a();\n" });
    await addScar(await open(repo), { path: "vendor/0.js", line: 1, kind: "ask", text: "why?" });
    repo.write(Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`vendor/${index + 1}.js`, SCAR])));
    repo.git("add", "vendor");
    assert.deepEqual(locations(await reviewOf(repo, undefined)), ["vendor/0.js:1"]);
  });
});

describe("thousands of edits in a file that git makes no patch for", () => {
  const row = (index: number) => `${index} ${"x".repeat(150)}`;
  const cases: Record<string, (index: number, isEdited: boolean) => string> = {
    "to new text": (index, isEdited) => (isEdited ? `edited ${row(index)}` : row(index)),
    "among lines that repeat": (index, isEdited) => (isEdited ? `edited ${row(index)}` : row(index % 7)),
    "to text that the file had": (index, isEdited) => (index % 5 ? row(index) : isEdited || index === 0 ? "on" : "off"),
  };
  for (const [name, lineAt] of Object.entries(cases)) {
    it(`blames only the edited lines: ${name}`, async () => {
      const text = (isAfter: boolean) =>
        Array.from({ length: 18_000 }, (_, index) =>
          index === 9001
            ? "BAD old"
            : index === 9003 && isAfter
              ? "BAD new"
              : lineAt(index, isAfter && index % 5 === 0 && index < 14_000),
        ).join("\n");
      const repo = Repo.with(RULES, { "data.txt": text(false) }).stage({ "data.txt": text(true) });
      assert.deepEqual(locations(await reviewOf(repo, undefined)), ["data.txt:9004"]);
    });
  }
});

describe("too much to review", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("is refused from a sample of a large repository", async () => {
    const files = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`src/${index}.js`, filler(2)]));
    const repo = Repo.with("- [ ] No `oops`\n").write(files);
    repo.git("add", "src");
    await assert.rejects(
      reviewOf(repo, model, { source: { kind: "all" }, maxBytes: 1000 }),
      /The 3001 files hold more/,
    );
  });

  it("is refused from a sample of a large change, and not for files that are ignored", async () => {
    const files = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`src/${index}.js`, filler(50)]));
    const repo = Repo.with("- [ ] No `oops`\n").write(files);
    const options = { source: { kind: "working-tree" as const }, maxBytes: 1000 };
    await assert.rejects(reviewOf(repo, model, options), /The 12 files hold more/);
    repo.write({ ".kanzaki/ignore": "src/\n", "a.js": "oops\n" });
    assert.deepEqual(locations(await reviewOf(repo, model, options)), ["a.js:1"]);
  });

  it("is refused by its lines, before they fill the memory", async () => {
    const repo = Repo.with(RULES).write({ "a.csv": "\n".repeat(10_000_001) });
    await assert.rejects(reviewOf(repo, undefined, { source: { kind: "working-tree" } }), /10 million lines/);
  });
});

describe("a named file outside the repository", () => {
  it("is read by way of a linked folder, as /tmp is one on macOS", async () => {
    const link = join(tempFolder(), "link");
    symlinkSync(new Repo().write({ "a.md": "BAD\n" }).root, link, "junction");
    const source = { kind: "files" as const, paths: [join(link, "a.md")] };
    assert.equal((await reviewOf(Repo.with(RULES), undefined, { source })).findings.length, 1);
  });
});
