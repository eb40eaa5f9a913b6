import assert from "node:assert/strict";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { ModelServer } from "../../support/model-server";
import { Repo, tempFolder } from "../../support/repo";
import { eventually } from "../support/eventually";
import {
  configure,
  expectProblems,
  expectRow,
  open,
  problems,
  reviewStaged,
  run,
  services,
  setEnv,
  show,
  typeAt,
  useKanzaki,
  viewRows,
} from "../support/kanzaki";
import { checkInTerminal } from "../support/terminal";

const RULES = "- [ ] @file No `alpha`\n";
const at = (place: string) => `${place} Error No \`alpha\``;

describe("a result, as the repository moves on", () => {
  let model: ModelServer;
  useKanzaki((it) => (model = it));

  it("follows its line under unstaged, unsaved and outside edits, and awaits review once it is edited", async () => {
    const repo = Repo.with(RULES).stage({ "a.txt": "one\nalpha\n" }).write({ "a.txt": "unstaged\none\nalpha\n" });
    await reviewStaged(await open(repo));
    await expectProblems(repo, [at("a.txt:3")]);

    repo.write({ "a.txt": "outside\r\nunstaged\r\none\r\nalpha\r\n" });
    await expectProblems(repo, [at("a.txt:4")]);

    const editor = await show(repo, "a.txt");
    await typeAt(editor, 1, "un\nsaved\n");
    await expectProblems(repo, [at("a.txt:6")]);
    await expectRow(/^ {2}a.txt:6 \| It holds alpha/);

    await typeAt(editor, 6, "not ");
    await expectProblems(repo, ["a.txt:6 Information Edited, awaiting review: No `alpha`"]);
    await expectRow(/^ {2}a.txt:6 \| edited, awaiting review/);

    await run("workbench.action.files.revert");
    await expectProblems(repo, [at("a.txt:4")]);
  });

  it("loses the findings of a renamed or deleted file, and all of them on another branch", async () => {
    const repo = await open(
      Repo.with(RULES).stage({ "a.txt": "alpha 1\n", "b/b.txt": "alpha 2\n", "c.txt": "alpha 3\n" }),
    );
    await run("kanzaki.reviewWorkingTree", vscode.Uri.file(repo.root));
    await expectProblems(repo, [at("a.txt:1"), at("b/b.txt:1"), at("c.txt:1")]);

    renameSync(repo.path("a.txt"), repo.path("renamed.txt"));
    rmSync(repo.path("b"), { recursive: true });
    await expectProblems(repo, [at("c.txt:1")]);
    await expectRow(/^ {2}a.txt:1 \| the file is gone/);

    repo.git("reset", "--quiet");
    repo.git("switch", "--quiet", "--create", "other");
    await expectProblems(repo, []);
    assert.deepEqual(await viewRows(), []);
  });

  it("shows each problem once when the file is open in a diff too", async () => {
    const repo = await open(Repo.with(`${RULES}- [ ] @forbid(/beta/) No beta\n`).stage({ "a.txt": "alpha\nbeta\n" }));
    await reviewStaged(repo);
    const file = vscode.Uri.file(repo.path("a.txt"));
    const git = (await vscode.extensions.getExtension("vscode.git")!.activate()).getAPI(1);
    await eventually(() => assert.ok(git.getRepository(file)));

    await run("vscode.diff", git.toGitUri(file, ""), file);
    const editor = await vscode.window.showTextDocument(file, { viewColumn: vscode.ViewColumn.Beside });
    await typeAt(editor, 3, "beta again\n");

    await expectProblems(repo, [at("a.txt:1"), "a.txt:2 Error No beta", "a.txt:3 Error No beta"]);
  });

  it("goes out of date with the change or the rules, comes back with them, and goes with the commit", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "fine\n" }));
    await reviewStaged(repo);
    await expectRow(/^Passed/);

    repo.stage({ "a.txt": "alpha\n" });
    await expectRow(/^Out of date.*\nReview Again/);
    repo.stage({ "a.txt": "fine\n" });
    await expectRow(/^Passed/);

    repo.write({ ".kanzaki/rules.md": `${RULES}- [ ] No \`fine\`\n` });
    await expectRow(/^Out of date/);

    repo.git("commit", "--quiet", "--message", "Done");
    await eventually(async () => assert.deepEqual(await viewRows(), []));
    assert.equal(model.requests.length, 1);
  });

  it("goes out of date when an agent writes, though Source Control has not noticed", async () => {
    await configure("git.autorefresh", false);
    const repo = await open(Repo.with(RULES).write({ "a.txt": "fine\n" }));
    await run("kanzaki.reviewWorkingTree", vscode.Uri.file(repo.root));
    await expectRow(/^Passed/);

    // Again and again, because a new folder's watcher starts late.
    await eventually(async () => {
      repo.write({ "a.txt": "alpha\n" });
      await eventually(async () => assert.match((await viewRows())[0], /^Out of date/), 4000);
    });
  });

  it("is shown from the command line's cache with no request, at the start and later", async () => {
    const repo = Repo.with(RULES).stage({ "a.txt": "alpha\n" });
    await checkInTerminal(repo, model);
    await expectProblems(await open(repo), [at("a.txt:1")]);

    repo.stage({ "b.txt": "one\nalpha\n" });
    await expectRow(/^Failed: 1 error, 1 not checked.*\nReview Staged/);
    await checkInTerminal(repo, model);

    await expectProblems(repo, [at("a.txt:1"), at("b.txt:2")]);
    await expectRow(/no request · 2 cached/);
    assert.equal(model.requests.length, 2);
  });

  it("is renewed when the staged change settles, if the user has asked for that", async () => {
    await configure("kanzaki.reviewOnStage", true);
    const repo = await open(Repo.with(`${RULES}- [ ] @forbid(/beta/) No beta\n`).stage({ "b.txt": "beta\n" }));
    await expectProblems(repo, ["b.txt:1 Error No beta"]);
    assert.equal(model.requests.length, 0);

    repo.stage({ "a.txt": "alpha\n", "b.txt": null });

    await expectProblems(repo, [at("a.txt:1")]);
  });

  it("starts few git processes for 20,000 ignored files and a checkout of 2,000", async function () {
    this.timeout(120_000);
    const write = (repo: Repo, folder: string, count: number) => {
      mkdirSync(repo.path(folder));
      for (let index = 0; index < count; index++) writeFileSync(repo.path(`${folder}/${index}.txt`), "text\n");
    };
    const repo = Repo.with(RULES, { ".gitignore": "build/\n" });
    repo.git("switch", "--quiet", "--create", "other");
    write(repo, "src", 2000);
    repo.git("add", "src");
    repo.git("commit", "--quiet", "--message", "Many");
    repo.git("switch", "--quiet", "main");
    await reviewStaged(await open(repo.stage({ "a.txt": "alpha\n" })));
    const trace = join(tempFolder(), "trace");
    setEnv({ GIT_TRACE: trace });

    write(repo, "build", 20_000);
    repo.git("switch", "--quiet", "other");
    repo.stage({ "a.txt": "fine\n" });
    await eventually(async () => assert.deepEqual(await viewRows(), []), 60_000);

    // The count takes in the Git extension's own processes.
    const processes = readFileSync(trace, "utf8").match(/built-in: git/g)!.length;
    assert.ok(processes < 100, `${processes} git processes`);
  });
});

describe("the repositories of a workspace", () => {
  useKanzaki(() => {});

  it("each use their own rules: side by side, above a folder, below one, and behind a link", async function () {
    this.timeout(60_000);
    const words = ["alpha", "beta", "gamma", "delta"];
    const parent = tempFolder();
    mkdirSync(join(parent, "inner"));
    const [plain, above, below, linked] = words.map((word) => {
      const repo = new Repo(word === "gamma" ? join(parent, "inner") : undefined);
      repo.git("init", "--quiet");
      repo.commit({ ".kanzaki/rules.md": `- [ ] @file No \`${word}\`\n` });
      return repo.stage({ "sub/a.txt": `${words.join("\n")}\n` });
    });
    const link = join(tempFolder(), "link");
    symlinkSync(linked.root, link, "junction");
    await open(plain);
    await open(above, above.path("sub"));
    await open(below, parent);
    await open(linked, link);
    // Git looks below a folder when the window opens, and later when a file there is shown.
    await show(below, "sub/a.txt");
    const { repositories } = await services();
    await eventually(() => assert.ok(repositories.known().includes(below.root)));

    for (const repo of [plain, above, below, linked]) await reviewStaged(repo);

    await expectProblems(plain, ["sub/a.txt:1 Error No `alpha`"]);
    await expectProblems(above, ["sub/a.txt:2 Error No `beta`"]);
    await expectProblems(below, ["sub/a.txt:3 Error No `gamma`"]);
    await expectProblems({ root: link }, ["sub/a.txt:4 Error No `delta`"]);
    assert.deepEqual(problems(linked.root), []);
    await expectRow(/^Failed: 1 error \| inner · staged changes\n {2}No `gamma`/);
  });
});
