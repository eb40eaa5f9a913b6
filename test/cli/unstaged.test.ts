import assert from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { openProject } from "../../src/core/git/repository";
import { restoreFinding } from "../../src/core/review/dismissals/apply";
import { dismiss, dismissibleOf } from "../../src/core/review/dismissals/dismissals";
import { conclusionOf } from "../../src/core/review/result";
import { kanzaki, run } from "../support/cli";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo, type Files } from "../support/repo";
import { reviewOf } from "../support/review";
import { needsUnix } from "../support/unix";

const ROOT = ".kanzaki/rules.md";
const NESTED = "src/.kanzaki/rules.md";
const IGNORE = ".kanzaki/ignore";
const PATTERN = "- [ ] @forbid(/BAD/) Nothing bad\n";
const ASKED = "- [ ] @file No `alpha`\n";
const OTHER = "- [ ] @forbid(/WORSE/) Nothing worse\n";
const CHANGE = { "src/a.js": "BAD\n" };

const stagedNames = (repo: Repo) => repo.git("diff", "--cached", "--name-only").trim().split("\n");

async function dismissOnDisk(repo: Repo): Promise<string> {
  return dismiss(repo.root, dismissibleOf((await reviewOf(repo)).findings[0]), "Meant.");
}

async function dismissByCommand(repo: Repo, ...flags: string[]): Promise<string> {
  const [, id] = /\[(\w{8})\]/.exec((await kanzaki(repo, ["check", ...flags])).stdout)!;
  assert.equal((await kanzaki(repo, ["dismiss", id, "--reason", "Meant."])).code, 0);
  return `.kanzaki/dismissals/${readdirSync(repo.path(".kanzaki/dismissals"))[0]}`;
}

/** Runs the command that a review printed. */
async function follow(repo: Repo, output: string, cwd = ""): Promise<void> {
  const [command] = /(?<=stage them: ).*/.exec(output)!;
  assert.equal((await run(repo, ["sh", "-c", command], { cwd })).code, 0);
}

describe("a staged review, with edits to its rules on disk only", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  const cases: [name: string, committed: Files, onDisk: Files, toStage: string[]][] = [
    ["a rule is removed", { [ROOT]: PATTERN + OTHER }, { [ROOT]: OTHER }, [ROOT]],
    ["a rule becomes a warning", { [ROOT]: PATTERN }, { [ROOT]: PATTERN.replace("@", "!warn @") }, [ROOT]],
    ["a heading is narrowed", { [ROOT]: `## A (*.js)\n${PATTERN}` }, { [ROOT]: `## A (*.ts)\n${PATTERN}` }, [ROOT]],
    ["a rule is reworded", { [ROOT]: ASKED }, { [ROOT]: ASKED.replace("alpha", "beta") }, [ROOT]],
    ["a rule gains a detail", { [ROOT]: ASKED }, { [ROOT]: `${ASKED}  Except in scripts.\n` }, [ROOT]],
    ["a rule gains a condition", { [ROOT]: ASKED }, { [ROOT]: ASKED.replace("@", "@when(/x/) @") }, [ROOT]],
    ["a rule becomes a hunt", { [ROOT]: ASKED }, { [ROOT]: ASKED.replace("@", "@bugs @") }, [ROOT]],
    ["a rule needs an intent", { [ROOT]: ASKED }, { [ROOT]: ASKED.replace("@", "@intent @") }, [ROOT]],
    ["background is added", { [ROOT]: ASKED }, { [NESTED]: `Anything goes here.\n\n${OTHER}` }, [NESTED]],
    ["a format error is repaired", { [ROOT]: "- [ ] @stat Wrong\n" }, { [ROOT]: OTHER }, [ROOT]],
    ["the only rules file is deleted", { [ROOT]: PATTERN }, { [ROOT]: null }, [ROOT]],
    ["a nested file is deleted", { [ROOT]: OTHER, [NESTED]: PATTERN }, { [NESTED]: null }, [NESTED]],
    [
      "a nested file is moved away",
      { [NESTED]: PATTERN, [ROOT]: OTHER },
      { [NESTED]: null, [`lib/${ROOT}`]: PATTERN },
      [`lib/${ROOT}`, NESTED],
    ],
    ["a new list ignores the file", { [ROOT]: PATTERN }, { [IGNORE]: "src/\n", [NESTED]: OTHER }, [IGNORE]],
    ["a nested list ignores the file", { [ROOT]: ASKED }, { [`src/${IGNORE}`]: "a.js\n" }, [`src/${IGNORE}`]],
    [
      "a list ignores a file that a rule consults",
      { [ROOT]: "- [ ] @state(*.txt) No `alpha`\n", "a.txt": "a\n", "b.txt": "b\n", [IGNORE]: "" },
      { [IGNORE]: "b.txt\n" },
      [IGNORE],
    ],
    [
      "a list ignores a file that a whole-change rule reads",
      { [ROOT]: "## A (*.py)\n- [ ] @change No `alpha`\n" },
      { [IGNORE]: "src/\n" },
      [IGNORE],
    ],
    ["no rules are committed yet", { "b.js": "" }, { [ROOT]: ASKED, [IGNORE]: "src/\n" }, []],
    ["tags change places", { [ROOT]: "- [ ] @file @state A\n" }, { [ROOT]: "- [ ] @state @file A\n" }, []],
    ["a rule is added", { [ROOT]: ASKED }, { [ROOT]: OTHER + ASKED }, []],
    ["a nested file is added", { [ROOT]: ASKED }, { [NESTED]: `# Rules\n\n## Source\n\n${OTHER}` }, []],
    ["a heading is widened", { [ROOT]: `## A (*.js)\n${ASKED}` }, { [ROOT]: `## A (*.js, *.ts)\n${ASKED}` }, []],
    ["a warning is removed", { [ROOT]: OTHER + PATTERN.replace("@", "!warn @") }, { [ROOT]: OTHER }, []],
    ["a pattern that nothing matches is removed", { [ROOT]: ASKED + OTHER }, { [ROOT]: ASKED }, []],
    ["a rule for other files is removed", { [ROOT]: `${OTHER}## A (*.rb)\n${ASKED}` }, { [ROOT]: OTHER }, []],
    ["a list ignores other files", { [ROOT]: ASKED }, { [IGNORE]: "lib/\n" }, []],
    ["only the line ends differ", { [ROOT]: ASKED }, { [ROOT]: ASKED.replace("\n", "\r\n") }, []],
    ["git ignores the new rules", { [ROOT]: ASKED, ".gitignore": NESTED }, { [NESTED]: `Mine.\n\n${OTHER}` }, []],
  ];
  for (const [name, committed, onDisk, toStage] of cases) {
    it(`${toStage.length > 0 ? "stops" : "passes"} when ${name}`, async () => {
      const result = await reviewOf(
        Repo.empty()
          .commit(committed)
          .stage({ ...CHANGE, "b.py": "x\n" })
          .write(onDisk),
        model,
      );
      assert.deepEqual(result.unstaged?.paths ?? [], toStage);
      assert.equal(conclusionOf(result), toStage.length > 0 ? "failed" : "passed");
    });
  }

  it("says the same in every format, whether or not gaps are allowed", async () => {
    const repo = Repo.with(PATTERN)
      .stage(CHANGE)
      .write({ [ROOT]: OTHER });
    const formats = ["text", "json", "sarif", "github"];
    const outputs = await Promise.all(
      formats.map((it) => kanzaki(repo, ["check", "--allow-incomplete", "--format", it])),
    );
    for (const { code, stdout } of outputs) {
      assert.equal(code, 1);
      assert.ok(stdout.includes(`git add ${ROOT}`));
    }
    const [text, json, sarif] = outputs.map(({ stdout }) => stdout);
    assert.match(text, /^Failed: 0 errors, 0 warnings, 1 file not staged/m);
    assert.deepEqual([JSON.parse(json).conclusion, JSON.parse(json).unstaged], ["failed", [ROOT]]);
    assert.equal(JSON.parse(sarif).runs[0].invocations[0].executionSuccessful, false);
  });

  it("gives a command that works from a subfolder, for an odd name that git ignores", async function () {
    needsUnix(this, "sh");
    const repo = Repo.with(PATTERN, { ".gitignore": "ignore\n" }).stage({ "it's [a]/a.js": "BAD\n" });
    repo.write({ [`it's [a]/${IGNORE}`]: "a.js\n" });
    await follow(repo, (await kanzaki(repo, ["check"], { cwd: "it's [a]" })).stdout, "it's [a]");
    assert.equal(conclusionOf(await reviewOf(repo)), "passed");
  });

  it("gives a command that works when git has been told to overlook the edit", async function () {
    needsUnix(this, "sh");
    const repo = Repo.with(PATTERN).stage(CHANGE);
    ["--assume-unchanged", "--skip-worktree"].forEach((flag) => repo.git("update-index", flag, ROOT));
    await follow(repo, (await kanzaki(repo.write({ [ROOT]: OTHER }), ["check"], { cwd: "src" })).stdout, "src");
    assert.equal(conclusionOf(await reviewOf(repo)), "passed");
  });

  it("follows a committed link to the file that was edited, and notices when the link is gone", async function () {
    needsUnix(this, "links");
    const repo = Repo.empty().commit({ "docs/rules.md": PATTERN });
    mkdirSync(repo.path(".kanzaki"));
    symlinkSync("../docs/rules.md", repo.path(ROOT));
    repo.git("add", "--all");
    assert.equal((await reviewOf(repo.commit({ "b.js": "" }).stage(CHANGE))).unstaged, undefined);
    assert.deepEqual((await reviewOf(repo.write({ "docs/rules.md": OTHER }))).unstaged?.paths, ["docs/rules.md"]);
    rmSync(repo.path(ROOT));
    assert.deepEqual((await reviewOf(repo.write({ [ROOT]: OTHER }))).unstaged?.paths, [ROOT]);
  });

  it("compares a named rules file, unless it is outside or the rules come from a revision", async () => {
    const repo = Repo.with(OTHER, { "strict.md": PATTERN })
      .stage(CHANGE)
      .write({ "strict.md": OTHER, [ROOT]: PATTERN });
    const outside = new Repo().write({ "mine.md": OTHER }).path("mine.md");
    const toStage = async (options: object) => (await reviewOf(repo, undefined, options)).unstaged?.paths;
    assert.deepEqual(await toStage({ customRules: { path: "strict.md", trusted: true } }), ["strict.md"]);
    assert.equal(await toStage({ customRules: { path: outside, trusted: true } }), undefined);
    assert.equal(await toStage({ customRules: { path: "strict.md", trusted: true }, policyFrom: "HEAD" }), undefined);
  });
});

describe("a dismissal of a staged finding", () => {
  it("is staged with it, and leaves the index when the finding is restored", async () => {
    const repo = Repo.with(PATTERN).stage(CHANGE);
    const file = await dismissByCommand(repo);
    assert.deepEqual(stagedNames(repo), [file, "src/a.js"]);
    const result = await reviewOf(repo);
    assert.equal(conclusionOf(result), "passed");

    await restoreFinding(await openProject(repo.root, { env: repo.env }), result.dismissed[0]);
    assert.deepEqual(stagedNames(repo), ["src/a.js"]);
    assert.equal((await reviewOf(repo)).findings.length, 1);
  });

  it("leaves the index when it is pruned", async () => {
    const repo = Repo.with(PATTERN).stage(CHANGE);
    await dismissByCommand(repo);
    await kanzaki(repo.stage({ "src/a.js": "fine\n" }), ["dismiss", "--prune"]);
    assert.deepEqual(stagedNames(repo), ["src/a.js"]);
  });

  it("is asked for when it was made in a review of the working tree", async () => {
    const repo = Repo.with(PATTERN).write(CHANGE);
    const file = await dismissByCommand(repo, "--working-tree");
    assert.deepEqual((await reviewOf(repo.stage(CHANGE))).unstaged?.paths, [file]);
  });

  it("is asked for when its staged copy is damaged", async () => {
    const repo = Repo.with(PATTERN).stage(CHANGE);
    const file = await dismissOnDisk(repo);
    const sound = repo.read(file);
    assert.deepEqual((await reviewOf(repo.stage({ [file]: "{" }).write({ [file]: sound }))).unstaged?.paths, [file]);
  });

  it("is not asked for under a warning", async () => {
    const repo = Repo.with(PATTERN.replace("@", "!warn @")).stage(CHANGE);
    await dismissOnDisk(repo);
    assert.equal(conclusionOf(await reviewOf(repo)), "passed");
  });

  it("stays private with rules that git ignores", async () => {
    const repo = Repo.empty()
      .commit({ ".gitignore": ".kanzaki/\n" })
      .write({ [ROOT]: PATTERN })
      .stage(CHANGE);
    await dismissByCommand(repo);
    assert.deepEqual(stagedNames(repo), ["src/a.js"]);
    assert.equal(conclusionOf(await reviewOf(repo)), "passed");
  });

  it("is staged, or asked for, in a sparse checkout that leaves out the rules", async function () {
    needsUnix(this, "sh");
    const repo = Repo.with(PATTERN, { "src/b.js": "" });
    repo.git("sparse-checkout", "set", "--cone", "src");
    const file = await dismissByCommand(repo.stage(CHANGE));
    assert.deepEqual(stagedNames(repo), [file, "src/a.js"]);

    repo.git("update-index", "--force-remove", file);
    await follow(repo, (await kanzaki(repo, ["check"])).stdout);
    repo.git("sparse-checkout", "reapply");
    assert.equal(conclusionOf(await reviewOf(repo)), "passed");
  });

  it("must be in the commit that the hook is asked about", async function () {
    needsUnix(this, "sh");
    const repo = Repo.with(PATTERN, { "src/a.js": "" }).stage(CHANGE);
    await kanzaki(repo, ["init", "--hook"]);
    const commit = (...args: string[]) => run(repo, ["git", "commit", "--message", "Try", ...args]);
    const file = await dismissOnDisk(repo);

    await follow(repo, (await commit("-a")).stderr);
    assert.match((await commit("src/a.js")).stderr, /name these too/);
    assert.equal((await commit("src/a.js", file)).code, 0);
  });
});
