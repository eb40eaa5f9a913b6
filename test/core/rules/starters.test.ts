import assert from "node:assert/strict";
import { format } from "prettier";
import { BUG_RULE, covers, examplesIn, findPattern, toRules } from "../../../src/core/rules";
import { CODE_EXAMPLES } from "../../../src/core/rules/starters/code-examples";
import { initRules } from "../../../src/core/rules/starters/init";
import { parseRules } from "../../../src/core/rules/parse/parse-rules";
import { STARTERS, starterText, type StarterName } from "../../../src/core/rules/starters/starters";
import { Repo } from "../../support/repo";
import { GITHUB_TOKEN, noise, privateKey } from "../../support/secrets";

describe("a starter", () => {
  for (const name of Object.keys(STARTERS) as StarterName[]) {
    const text = starterText(name);
    it(`${name} is valid, short, and left alone by Prettier`, async () => {
      const { rules, problems, plainLists } = parseRules(text);
      assert.deepEqual([...problems, ...plainLists], []);
      assert.ok(rules.length >= 8 && rules.length <= 12);
      assert.equal(await format(text, { parser: "markdown", embeddedLanguageFormatting: "off" }), text);
    });
  }

  it("has the same tags in both languages", () => {
    const tagsOf = (name: any) => parseRules(starterText(name)).tags.map((tag) => `${tag.line} ${tag.name}`);
    for (const name of ["code", "documents", "presentations"]) assert.deepEqual(tagsOf(`${name}-ja`), tagsOf(name));
  });

  it("is written by its name, and never over existing rules", () => {
    const repo = new Repo();
    const created = (name: StarterName = "code") => initRules(repo.root, name, []).map((file) => file.created);

    assert.deepEqual(created("documents-ja"), [true, true]);
    assert.deepEqual(created(), [false, false]);
    assert.equal(repo.read(".kanzaki/rules.md"), starterText("documents-ja"));
    assert.equal(repo.read(".kanzaki/.gitignore"), "reviews/\n");
  });
});

describe("the starter for code", () => {
  const rules = toRules(parseRules(starterText("code")), { path: "rules.md", folder: "" }, []);
  const ruleAbout = (words: string) => rules.find(({ text }) => text.includes(words))!;

  it("hunts as a warning, in the words of --bugs, over code and configuration", () => {
    const hunt = ruleAbout(BUG_RULE.text);
    assert.deepEqual([hunt.kind, hunt.severity, hunt.text, hunt.detail], ["bugs", "warn", BUG_RULE.text, ""]);
    const paths = ["a.go", "test/a.py", "Dockerfile", "CMakeLists.txt", "ci.yml"];
    assert.deepEqual(
      [...paths, "README.md", "logo.svg"].filter((path) => covers(hunt, path)),
      paths,
    );
  });

  it("leaves tests out of the rule on injection", () => {
    const paths = ["test/a.js", "a/__tests__/b.js", "a.spec.ts", "a_test.go", "test_a.py", "latest.js", "contest/a.js"];
    assert.deepEqual(
      paths.filter((path) => covers(ruleAbout("inject"), path)),
      ["latest.js", "contest/a.js"],
    );
  });

  it("has its examples in the project's main languages", () => {
    const languagesFor = (...paths: string[]) => [...new Set(starterText("code", paths).match(/(?<=```)(?!diff)\w+/g))];
    assert.deepEqual(languagesFor("a.py", "b.py", "c.py", "d.py", "site.js", "vendor/a.go", "vendor/b.go"), ["py"]);
    assert.deepEqual(languagesFor("a.tsx", "a.go", "b.go"), ["go", "js"]);
    assert.deepEqual(languagesFor("a.ex", "b.ex", "c.ex", "d.ex", "app.js"), []);
    assert.deepEqual(languagesFor("README.md"), ["js"]);
  });

  it("gates each rule of the model, and lets its bad examples through in every language", () => {
    const starters = CODE_EXAMPLES.map(({ extensions }) => parseRules(starterText("code", [`a.${extensions[0]}`])));
    const all = starters.flatMap((parsed) => toRules(parsed, { path: "rules.md", folder: "" }, []));
    assert.equal(all.length, rules.length * starters.length);
    for (const { text, when, reach, detail } of all.filter(({ kind }) => kind === "checklist")) {
      assert.ok(when && reach === "file" && !findPattern(when, "const total = price * count;"), text);
      const bad = examplesIn(detail).examples.filter(({ kind }) => kind === "bad");
      assert.ok(
        bad.every(({ lines }) => lines.some((line) => findPattern(when, line))),
        detail,
      );
    }
  });

  const BLOCKED = {
    "merge conflict": ["<<<<<<< HEAD"],
    "real password": [
      `connect("${GITHUB_TOKEN}")`,
      `id = AKIA${noise(16).toUpperCase()}`,
      ...privateKey().split("\n").slice(0, 2),
      "DB_PASSWORD=teafortwo",
      "  password: tea-4-two # production",
      'var apiKey string = "teafortwo"',
      "<password>teafortwo</password>",
      'headers = {"Authorization": "Bearer teafortwo"}',
      "redis://:teafortwo@cache.prod.internal",
    ],
    "switched off": [
      "@pytest.mark.skip",
      "t.SkipNow()",
      "#[ignore]",
      "@Disabled",
      'xit "rounds" do',
      'describe.only("tax", () => {',
      "# assert total == 3",
      "$this->markTestSkipped();",
      "continue-on-error: true",
    ],
    inject: [
      'cursor.execute(f"DELETE FROM {table}")',
      'User.where("name = #{name}")',
      'exec.Command("sh", "-c", line)',
      'Command::new("sh").arg(line)',
      "os.system(line)",
      "node.innerHTML = comment;",
      'echo $_GET["name"];',
      "http.ServeFile(w, r, name)",
      "new File(folder, name)",
      "run: echo ${{ github.event.issue.title }}",
    ],
  };

  it("blocks for four things, and reads their usual forms in many languages", () => {
    assert.deepEqual(
      rules.filter(({ severity }) => severity === "error"),
      Object.keys(BLOCKED).map(ruleAbout),
    );
    for (const [words, lines] of Object.entries(BLOCKED)) {
      const { when, forbid } = ruleAbout(words);
      assert.deepEqual(
        lines.filter((line) => !findPattern(when ?? forbid!, line)),
        [],
      );
    }
  });
});
