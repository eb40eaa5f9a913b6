import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import type { Source } from "../../../../src/core/git/change";
import { toSarif } from "../../../../src/core/report/sarif";
import { useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo } from "../../../support/repo";
import { locations, outcomes, reviewOf } from "../../../support/review";
import { GITHUB_TOKEN } from "../../../support/secrets";
import { needsUnix } from "../../../support/unix";

const RULE = "- [ ] @file No `oops`\n";

describe("a model's lookups", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  /** Makes the model ask for one list of "kind target" in each round. */
  function asking(...rounds: string[][]) {
    model.script = (answer, { prompt }) => {
      const round = prompt.includes("No more can be made") ? 2 : prompt.includes("make more, once") ? 1 : 0;
      const lookups = rounds[round]?.map((it) => ({
        rule: "R1",
        for: "a.js",
        kind: it.split(" ")[0],
        target: it.replace(/^\w+ /, ""),
      }));
      return { ...answer, lookups: lookups ?? null };
    };
  }

  it("are answered in two rounds, and the verdict holds while their answers do", async () => {
    const files = {
      "lib/long.js": filler(900),
      "lib/tax.py": "def rate():\n  return 19\n",
      "notes.md": "Ask Finance.\n",
    };
    const repo = Repo.with(RULE, files).stage({ "a.js": "x\n" });
    asking(["file long.js:500-501", "definition rate"], ["search ask finance", "file gone.js", "search nowhere"]);

    assert.deepEqual(outcomes(await reviewOf(repo, model)), ["passed"]);
    const { prompt } = model.requests[2];
    assert.match(
      prompt,
      /"lib\/long.js".*\n500 const line500 = 500;\n const line501 = 501;\n>>>[^]*return 19[^]*Ask Finance/,
    );
    assert.match(prompt, /"gone.js": this review can read no such file[^]*"nowhere": nothing found/);

    const requestsAfter = async (edits) => (await reviewOf(repo.stage(edits), model)).usage.requests;
    assert.equal(await requestsAfter({ "a.js": "x\n" }), 0);
    repo.git("reset", "--quiet");
    repo.commit({ "notes.md": "Ask Finance first.\n" });
    assert.equal(await requestsAfter({ "a.js": "x\n" }), 1);
  });

  it("give a file that is too long as an outline and whole functions, and say so", async () => {
    const step = (n: number) => `function step${n}() {\n  open${n}();\n${filler(30)}  close${n}();\n}\n`;
    const long = Array.from({ length: 120 }, (_, n) => step(n)).join("");
    asking(["file long.js"]);
    await reviewOf(Repo.with(RULE, { "long.js": long }).stage({ "a.js": "x\n" }), model);

    const { prompt } = model.requests[1];
    const count = (pattern: RegExp) => prompt.match(pattern)!.length;
    assert.deepEqual([count(/function step\d/g), count(/open\d/g)], [120, count(/close\d/g)]);
    assert.ok(count(/open\d/g) < 120);
    assert.match(prompt, /"long.js": only parts are shown/);
  });

  it("give each match of a search with its function, and say whether that is all", async () => {
    const caller = (n: number) => `function caller${n}() {\n${filler(40)}  sendMail(${n});\n}\n`;
    const callers = Array.from({ length: 10 }, (_, n) => caller(n)).join("");
    asking(["search sendMail(", "search const line"]);
    await reviewOf(Repo.with(RULE, { "b.js": callers }).stage({ "a.js": "x\n" }), model);

    const { prompt } = model.requests[1];
    assert.match(prompt, /function caller9\(\) \{\n…\n\d+ {3}sendMail\(9\)/);
    assert.match(prompt, /"sendMail\(": every match is shown[^]*"const line": there may be more/);
  });

  it("leave the rule unchecked when the model still cannot tell", async () => {
    asking(["search a"], ["search b"], ["search c"]);
    assert.deepEqual(outcomes(await reviewOf(Repo.with(RULE).stage({ "a.js": "x\n" }), model)), ["not checked"]);
  });

  for (const source of [
    { kind: "staged" },
    { kind: "range", range: "HEAD" },
    { kind: "files", paths: ["a.js"] },
  ] as Source[]) {
    it(`reach no secret, ignored, untracked or outside file in a review of kind ${source.kind}`, async function () {
      needsUnix(this, "links");
      const secret = "function hidden() { return swordfish; }\n";
      const outside = new Repo().write({ "x.js": secret });
      const repo = Repo.with(RULE, {
        ".env": secret,
        ".gitignore": "ignored.js\n",
        ".gitattributes": "vault.js filter=git-crypt\n",
        ".kanzaki/ignore": "private/\n",
        "pkg/.kanzaki/ignore": "own.js\n",
        "pkg/own.js": secret,
        "private/x.js": secret,
        "vault.js": secret,
        "linked/x.js": "x\n",
        "token.js": `send("${GITHUB_TOKEN}");\n`,
      });
      symlinkSync(outside.path("x.js"), repo.path("link.js"));
      symlinkSync(".env", repo.path("env.js"));
      repo.git("add", "link.js", "env.js");
      repo.git("commit", "--quiet", "--message", "Link");
      repo
        .stage({ "a.js": "hidden();\n" })
        .write({ "ignored.js": secret, "untracked.js": secret, ".git/x.js": secret });
      repo.git("mv", "linked", "moved");
      repo.git("reset", "--quiet", "--", "linked", "moved");
      symlinkSync(outside.root, repo.path("linked"));

      const paths = [
        ".env",
        "./.env:1-2",
        "pkg/own.js",
        "private/x.js",
        "vault.js",
        "link.js",
        "env.js",
        "linked/x.js",
        "ignored.js",
        "untracked.js",
      ];
      const others = [
        outside.path("x.js"),
        `../${outside.root.split(/[\\/]/).at(-1)}/x.js`,
        ".git/x.js",
        "token.js",
        "pkg/../.env",
      ];
      asking(
        paths.map((path) => `file ${path}`),
        [
          ...others.map((path) => `file ${path}`),
          "definition hidden",
          "search return sword",
          `search ${GITHUB_TOKEN.slice(0, 12)}`,
        ],
      );
      await reviewOf(repo, model, { source });

      const last = model.requests.at(-1)!.prompt;
      assert.doesNotMatch(model.sent, new RegExp(`swordfish|${GITHUB_TOKEN}`));
      assert.match(last, /"\.env": refused/);
      assert.equal(last.match(/: nothing found/g)!.length, 3);
    });
  }

  it("reach only the change when a review is held to it", async () => {
    const repo = Repo.with(RULE, { "tax.js": "export function applyTax() {\n  return UNCHANGED;\n}\n" });
    asking(["file tax.js", "definition applyTax", "search return", "file b.js"]);
    repo.stage({ "a.js": 'import { applyTax } from "./tax";\napplyTax();\n', "b.js": "changed();\n" });
    await reviewOf(repo, model, { changedFilesOnly: true });
    assert.doesNotMatch(model.sent, /UNCHANGED/);
    assert.match(model.requests.at(-1)!.prompt, /changed\(\)/);
  });

  it("are open to the second look", async () => {
    const repo = Repo.with(RULE, { "why.md": "It is allowed.\n" }).stage({ "a.js": "oops\n" });
    model.on("rulings", (_, { prompt }) =>
      prompt.includes("It is allowed.")
        ? { rulings: [{ finding: "F1", path: "", line: 0, quote: "", reason: "Allowed.", stands: false }] }
        : { rulings: [], lookups: [{ finding: "F1", kind: "file", target: "why.md" }] },
    );
    const { findings, overturned } = await reviewOf(repo, model, { verify: true });
    assert.deepEqual([findings.length, overturned.length], [0, 1]);
  });

  it("can be cited as evidence for a finding on a removed line, and an invented place cannot", async () => {
    const repo = Repo.with(RULE, {
      "a.js": "a();\nexport const taskId = 1;\nb();\n",
      "b.js": `${filler(3)}use(taskId);\n`,
    });
    const evidence = [
      { path: "b.js", line: 1, quote: "use(taskId);" },
      { path: "b.js", line: 2, quote: "invented();" },
    ];
    const findings = [{ path: "a.js", line: 2, quote: "-export const taskId = 1;", reason: "Still used.", evidence }];
    model.on("verdicts", () => ({ verdicts: [{ rule: "R1", findings }] }));

    const result = await reviewOf(repo.stage({ "a.js": "a();\nb();\n" }), model);
    assert.deepEqual([locations(result), result.findings[0].removed], [["a.js:2"], true]);
    assert.deepEqual(result.findings[0].evidence, [{ path: "b.js", line: 4, quote: "use(taskId);" }]);
    const [related] = toSarif(result, "1").runs[0].results[0].relatedLocations;
    assert.deepEqual(
      [related.physicalLocation.artifactLocation.uri, related.physicalLocation.region.startLine],
      ["b.js", 4],
    );
  });
});
