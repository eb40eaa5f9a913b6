import assert from "node:assert/strict";
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openProject } from "../../../src/core/git/repository";
import { dismiss, dismissibleOf, loadAllRules, ruleStatistics } from "../../../src/core/review";
import { useModel, type ModelServer } from "../../support/model-server";
import { filler, Repo } from "../../support/repo";
import { reviewOf } from "../../support/review";

const PATTERN = "- [ ] @forbid(/debugger/) No breakpoint\n";
const withRules = (rules: string) => Repo.empty().commit({ ".kanzaki/rules.md": rules });
const folderOf = (repo: Repo) => join(repo.root, ".git/kanzaki/stats");

async function statisticsOf(repo: Repo) {
  const project = await openProject(repo.root, { env: repo.env });
  return ruleStatistics(project.repository!, (await loadAllRules(project)).rules);
}

async function countsOf(repo: Repo) {
  const { asked, broken, fixed, dismissed } = (await statisticsOf(repo)).rules[0];
  return `${asked} asked, ${broken} broken, ${fixed} fixed, ${dismissed} dismissed`;
}

describe("the statistics of rules", () => {
  let model: ModelServer;
  useModel((started) => (model = started));

  it("count a change once, and as fixed only if its last review passed", async () => {
    const repo = withRules(PATTERN);
    await reviewOf(repo.stage({ "a.js": "debugger;\ndebugger;\n" }));
    await reviewOf(repo.stage({ "a.js": "debugger;\n" }));
    assert.equal(await countsOf(repo), "1 asked, 1 broken, 0 fixed, 0 dismissed");
    await reviewOf(repo.stage({ "a.js": "fine();\n" }));
    assert.equal(await countsOf(repo), "1 asked, 1 broken, 1 fixed, 0 dismissed");

    await reviewOf(repo.stage({ "a.js": "debugger;\n" }));
    repo.git("commit", "-qm", "Anyway");
    await reviewOf(repo.stage({ "a.js": "debugger;\nmore();\n" }));
    assert.equal(await countsOf(repo), "2 asked, 1 broken, 0 fixed, 0 dismissed");
  });

  it("do not call it fixed when a review leaves the file out, or has no model", async () => {
    const repo = withRules("- [ ] @file No `alpha`\n").write({ "a.js": "alpha();\n" });
    await reviewOf(repo, model, { source: { kind: "working-tree" } });
    await reviewOf(repo.stage({ "b.js": "fine();\n" }), model);
    await reviewOf(repo.stage({ "a.js": "alpha(1);\n" }));
    assert.equal(await countsOf(repo), "1 asked, 1 broken, 0 fixed, 0 dismissed");
  });

  it("follow a branch's range as it grows, and tell two branches apart", async () => {
    const repo = withRules(PATTERN);
    const source = { kind: "range", range: "main..HEAD" } as const;
    repo.git("switch", "-qc", "one");
    await reviewOf(repo.commit({ "a.js": "debugger;\n" }), undefined, { source });
    repo.git("switch", "-qc", "two", "main");
    await reviewOf(repo.commit({ "a.js": "fine();\n" }), undefined, { source });
    assert.equal(await countsOf(repo), "2 asked, 1 broken, 0 fixed, 0 dismissed");
    repo.git("switch", "-q", "one");
    await reviewOf(repo.commit({ "a.js": "mended();\n" }), undefined, { source });
    assert.equal(await countsOf(repo), "2 asked, 1 broken, 1 fixed, 0 dismissed");
  });

  it("count a dismissal with or without another review, and name a rule that is mostly dismissed", async () => {
    const repo = withRules(PATTERN);
    for (const name of ["a.js", "b.js", "c.js"]) {
      assert.equal((await statisticsOf(repo)).rules[0].concern, undefined);
      const { findings } = await reviewOf(repo.stage({ [name]: "debugger;\n" }));
      dismiss(repo.root, dismissibleOf(findings[0]), "Wanted");
      if (name === "a.js") await reviewOf(repo);
      repo.git("commit", "-qm", name);
    }
    assert.equal(await countsOf(repo), "3 asked, 3 broken, 0 fixed, 3 dismissed");
    assert.equal((await statisticsOf(repo)).rules[0].concern, "mostly dismissed");
  });

  it("share a review's tokens among the rules that were sent, and add nothing for a cached one", async () => {
    const repo = withRules(`${PATTERN}## A (*.js)\n- [ ] @file No \`alpha\`\n## B (*.md)\n- [ ] @file No \`beta\`\n`);
    repo.stage({ "a.js": filler(50), "b.js": `${filler(50)}b\n`, "c.js": `${filler(50)}c\n`, "d.md": "Short.\n" });
    const { usage } = await reviewOf(repo, model);
    const written = () => statSync(join(folderOf(repo), readdirSync(folderOf(repo))[0])).ino;
    const first = written();
    await reviewOf(repo, model);

    const [pattern, code, docs] = (await statisticsOf(repo)).rules.map(({ tokens }) => tokens);
    assert.ok(pattern === 0 && docs > 0 && code > docs);
    assert.ok(Math.abs(code + docs - usage.inputTokens - usage.outputTokens) <= 1);
    assert.equal(written(), first);
  });

  it("name quiet rules only after many changes, start afresh for a reworded one, and stay bounded", async () => {
    const rules = `${PATTERN}## Styles (*.css)\n- [ ] @forbid(/red/) No red\n`;
    const repo = withRules(rules);
    await reviewOf(repo.stage({ "a.js": "fine();\n" }));
    const concerns = async () => (await statisticsOf(repo)).rules.map(({ concern }) => concern);
    assert.deepEqual(await concerns(), [undefined, undefined]);

    const record = repo.read(`.git/kanzaki/stats/${readdirSync(folderOf(repo))[0]}`);
    for (let copy = 0; copy < 600; copy++) writeFileSync(join(folderOf(repo), `${copy}.json`), copy ? record : "{");
    repo.write({ ".kanzaki/rules.md": `# Moved\n${rules.replace("No red", "!warn No red")}` });
    assert.deepEqual(await concerns(), ["never broken", "never applies"]);
    repo.write({ ".kanzaki/rules.md": rules.replace("breakpoint", "stop") });
    assert.deepEqual(await concerns(), [undefined, "never applies"]);

    await reviewOf(repo, undefined, { source: { kind: "all" } });
    assert.equal(readdirSync(folderOf(repo)).length, 500);
  });

  it("leave out previews and replays, and cost no review when they cannot be written", async () => {
    const repo = withRules(PATTERN).stage({ "a.js": "debugger;\n" });
    await reviewOf(repo, undefined, { dryRun: true });
    await reviewOf(repo, undefined, { isReplay: true });
    assert.equal((await statisticsOf(repo)).changes, 0);

    mkdirSync(join(repo.root, ".git/kanzaki"), { recursive: true });
    writeFileSync(folderOf(repo), "");
    assert.equal((await reviewOf(repo)).findings.length, 1);
  });
});
