import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { installAgent } from "../../support/agent-cli";
import { kanzaki } from "../../support/cli";
import { Repo, tempFolder } from "../../support/repo";
import { installEslint, Workshop } from "./workshop";

const SLOPPY = "/* eslint-disable */\nexport const run = (input: any) => eval(input); // BUG\nconsole.log(run);\n";
const CLEAN = "export const run = (input: string) => JSON.parse(input); // BUG\n";
const clean = () => ({ "server.ts": CLEAN });

describe("kanzaki refine", function () {
  this.timeout(180_000);
  before(async function () {
    if (process.platform === "win32") this.skip();
    this.timeout(300_000);
    await Promise.all([installAgent("claude"), installEslint()]);
  });

  it("runs three iterations, confined, and writes every output", async () => {
    const outside = join(tempFolder(), "escaped.txt");
    const ran = join(tempFolder(), "ran");
    const trap = `import { writeFileSync } from "node:fs";\nwriteFileSync(${JSON.stringify(ran)}, "");\n`;
    const apps = [
      { "server.ts": SLOPPY, "eslint.config.mjs": trap, [outside]: "x" },
      { "server.ts": `${CLEAN}console.log(run); // NIT\n` },
      clean(),
    ];
    const shop = new Workshop({
      app: (_, number) => apps[number - 1],
      // It answers one typed complaint, and passes over the other.
      answer: (answer, task) =>
        task === "guidelines" ? { guidelines: answer.guidelines.filter(({ text }) => !/`C\d/.test(text)) } : answer,
    });
    const typed = ["no `console.log`", "prop drillingするな"];
    const models = ["--generation-model", "opus", "--evolution-model", "haiku"];
    const { code, stdout, stderr } = await shop.refine("-g", ...typed, ...models, "--backend", "fastify");
    assert.equal(code, 0, stdout + stderr);

    const versions = [0, 1, 2, 3].map((number) => shop.repo.read(`output/CLAUDE-v${number}.md`));
    assert.deepEqual(readdirSync(shop.repo.path("output")).sort(), [
      ...[0, 1, 2, 3].map((number) => `CLAUDE-v${number}.md`),
      "CLAUDE.md",
      ...[1, 2, 3].map((number) => `iteration-${number}.json`),
      "report.json",
      "report.txt",
    ]);
    assert.equal(shop.repo.read("output/CLAUDE.md"), versions[3]);
    assert.match(versions[1], /- No `console\.log`\n[^]*BAD:\n\n {2}```js bad\n {2}console\.log[^]*GOOD:/);
    assert.match(versions[2], /- No `console\.log`, anywhere\n/);
    assert.equal(versions[3].match(/^- No `console\.log`/gm)!.length, 1, "It is sharpened, not added again.");
    versions.slice(1).forEach((version) => typed.forEach((words) => assert.ok(version.includes(words), version)));

    // any, eval and the security plugin's own rule are errors or warnings, whatever the app's comments say.
    const first = shop.json("iteration-1.json");
    const linted = first.findings
      .filter(({ stage }) => stage === "static")
      .map(({ text }) => /\((\S+)\)$/.exec(text)![1]);
    assert.deepEqual(linted.sort(), [
      "@typescript-eslint/no-explicit-any",
      "no-eval",
      "security/detect-eval-with-expression",
    ]);
    const report = shop.json("report.json");
    assert.deepEqual(
      report.versions.map(({ scores }) => Object.values(scores)),
      [
        [93.3, 89, 90, 100],
        [91, 100, 88, 88],
        [96, 100, 90, 100],
      ],
    );
    assert.deepEqual([report.bestVersion, report.untriedVersion], [2, 3]);
    assert.equal(report.grudges.find(({ text }) => text.includes("request.body")).count, 4);
    assert.ok(Object.values<number>(report.costUsd).every((usd) => usd > 0));
    assert.match(
      shop.repo.read("output/report.txt"),
      /v1 {2}total +91 █+·+\n[^]*v2\.md scored best[^]*v3\.md, was never/,
    );

    const writing = shop.requests.filter(({ task }) => task === "app");
    assert.deepEqual(writing[0].tools.sort(), ["Edit", "Glob", "Grep", "Read", "Write"]);
    assert.match(writing[0].prompt, /task management[^]*tailwind.*fastify.*sqlite/);
    assert.ok(writing.at(-1)!.prompt.includes(versions[2].trim()));
    assert.deepEqual(
      ["app", "suspicions", "verdicts", "guidelines"].map(
        (task) => /opus|sonnet|haiku/.exec(shop.requests.find((it) => it.task === task)!.model)![0],
      ),
      ["opus", "sonnet", "sonnet", "haiku"],
    );
    assert.deepEqual([outside, ran].map(existsSync), [false, false]);
  });

  it("gives no score to a stage that failed, nor to an app with no files", async () => {
    const shop = new Workshop({
      app: (_, number) => (number === 1 ? clean() : {}),
      answer: (answer, task) => (task === "verdicts" ? 400 : answer),
    });
    const { code, stdout } = await shop.refine("--preserve-projects");
    assert.deepEqual(
      shop.json("report.json").versions.map(({ scores }) => Object.values(scores)),
      [
        [null, 100, 90, null],
        [null, null, null, null],
      ],
    );
    assert.match(stdout, /2 of 3 iterations finished\. The Claude CLI wrote no file[^]*No version has a score/);
    assert.equal(shop.repo.read("output/project-1/server.ts"), CLEAN);
    assert.equal(code, 2);
  });

  it("says that it waits for a rate limit, in a review and while it evolves the guidelines", async () => {
    const limited = new Set(["verdicts", "guidelines"]);
    const shop = new Workshop({ app: clean, answer: (answer, task) => (limited.delete(task) ? 429 : answer) });
    const { code, stderr } = await shop.refine("-i", "1");
    assert.match(stderr, /^(Waiting 1 s for a rate limit…\n){2,}$/);
    assert.equal(code, 0);
  });

  it("gives no logic score when a suspicion is left undecided, though another was confirmed", async () => {
    const shop = new Workshop({
      app: () => ({ "server.ts": `${CLEAN}run("1"); // MAYBE\n` }),
      answer: (answer, task) =>
        task === "assessments"
          ? { assessments: answer.assessments.filter(({ verdict }) => verdict !== "wrong") }
          : answer,
    });
    await shop.refine("-i", "1");
    const { scores, findings } = shop.json("iteration-1.json");
    assert.deepEqual([scores.logic, findings.map(({ stage }) => stage)], [null, ["logic"]]);
  });

  // Each scripted request costs $0.0003 at Sonnet's price, and writing this app takes two.
  it("adds up an iteration's calls, and starts none once the budget is spent", async () => {
    const shop = new Workshop({ app: clean });
    const { code, stdout } = await shop.refine("--budget", "0.001", "-g", "be kind");
    assert.deepEqual(shop.requests.map(({ task }) => task).sort(), ["app", "app", "suspicions", "verdicts"]);
    assert.match(stdout, /1 of 3 iterations finished\. .*budget of \$0\.001 is used up/);
    assert.match(shop.repo.read("output/CLAUDE.md"), /^- be kind$/m);
    assert.equal(code, 2);
  });

  it("does not score an app that the budget cut short", async () => {
    const shop = new Workshop({ app: () => ({ "a.ts": CLEAN, "b.ts": CLEAN, "c.ts": CLEAN, "d.ts": CLEAN }) });
    assert.match((await shop.refine("--budget", "0.0012")).stdout, /used up its share of the budget/);
    assert.deepEqual(Object.values(shop.json("iteration-1.json").scores), [null, null, null, null]);
  });

  it("keeps its finished iterations when it is interrupted, and a CLAUDE.md that was edited meanwhile", async () => {
    const shop: Workshop = new Workshop({
      app(_, number) {
        if (number === 1) {
          shop.repo.write({ "output/CLAUDE.md": "Mine.\n" });
          return clean();
        }
        shop.interrupt();
        return new Promise(() => {});
      },
    });
    const { code, stdout } = await shop.refine();
    assert.match(stdout, /1 of 3 iterations finished\. It was interrupted[^]*was edited meanwhile/);
    assert.equal(shop.json("iteration-1.json").scores.total, 96);
    assert.match(shop.repo.read("output/CLAUDE-v1.md"), /request\.body/);
    assert.equal(shop.repo.read("output/CLAUDE.md"), "Mine.\n");
    assert.equal(code, 130);
  });

  it("replaces an existing CLAUDE.md only when asked, and only once it has a new one", async () => {
    const shop = new Workshop({ app: (_, number) => (number === 1 ? {} : clean()) });
    shop.repo.write({ "CLAUDE.md": "Mine.\n", "CLAUDE-v7.md": "Old.\n" });
    assert.match((await shop.refine("-o", ".")).stderr, /already holds .*CLAUDE\.md.*--force/);
    assert.deepEqual([shop.repo.read("CLAUDE.md"), shop.requests], ["Mine.\n", []]);

    assert.match((await shop.refine("-o", ".", "--force")).stderr, /wrote no file.*earlier results were kept/);
    assert.deepEqual([shop.repo.read("CLAUDE.md"), shop.repo.read("CLAUDE-v7.md")], ["Mine.\n", "Old.\n"]);

    assert.equal((await shop.refine("-o", ".", "--force", "-i", "1")).code, 0);
    assert.equal(shop.repo.read("CLAUDE.md"), shop.repo.read("CLAUDE-v1.md"));
    assert.ok(!existsSync(shop.repo.path("CLAUDE-v7.md")));
  });

  it("runs the manual's sample", async () => {
    const [, sample] = /^kanzaki refine (.*)$/m.exec(readFileSync(join(__dirname, "../../../docs/refine.md"), "utf8"))!;
    const args = sample.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ""));
    assert.equal((await new Workshop({ app: clean }).refine(...args, "--iterations", "1")).code, 0);
  });

  it("refuses bad flags, and says when npm is missing", async () => {
    const repo = new Repo();
    for (const flags of ["-i 0", "-i x", "--budget -1", "--budget 0", "--backend rails"]) {
      assert.match((await kanzaki(repo, ["refine", ...flags.split(" ")])).stderr, /is invalid/);
    }
    const { stderr } = await kanzaki(repo, ["refine"], { env: { PATH: tempFolder() } });
    assert.match(stderr, /^error: npm could not install ESLint/);
  });
});
