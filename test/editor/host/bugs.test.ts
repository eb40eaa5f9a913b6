import assert from "node:assert/strict";
import * as vscode from "vscode";
import { kanzaki } from "../../support/cli";
import { beforeDefect, citeEvidence, RATE_LINE, stagedDefect, TOTAL } from "../../support/defect";
import { Fault, type ModelServer } from "../../support/model-server";
import { filler, type Repo } from "../../support/repo";
import { disableChatModel, enableChatModel } from "../support/chat-model";
import { eventually } from "../support/eventually";
import {
  applyQuickFix,
  configure,
  expectProblems,
  expectRow,
  gitRepository,
  open,
  reviewStaged,
  run,
  services,
  setEnv,
  show,
  useKanzaki,
} from "../support/kanzaki";
import { answering } from "../support/picker";

const FOUND = ["total.js:3 Error Dollars are read as cents"];
const FIXED = TOTAL.replace(/ \/\/ \w+/g, "");

const lookForBugs = ({ root }: Repo, source: object = { kind: "staged" }) =>
  run("kanzaki.lookForBugs", { root, source });
const check = (repo: Repo, env = {}) =>
  kanzaki(repo, ["check", "--if-rules", "--no-emit-feedback"], { env: { ELECTRON_RUN_AS_NODE: "1", ...env } });

describe("Look for Bugs", () => {
  let model: ModelServer;
  useKanzaki((it) => citeEvidence((model = it)));

  it("needs no rules, and shows a defect's title and evidence, with minor ones in the view alone", async () => {
    const repo = await open(beforeDefect().write({ "total.js": TOTAL }));

    await answering("Enter", run("kanzaki.lookForBugs", vscode.Uri.file(repo.root)));

    await expectProblems(repo, FOUND);
    await expectRow(
      /^Failed: 1 error \| .*working tree\n.*\n {2}total.js:3 \| Dollars are read as cents\n {4}rate.js:2 \| /,
    );
    await expectRow(/^Minor defects \| 1\n {2}total.js:4 \| A marked line$/);
    const [{ code, relatedInformation }] = vscode.languages.getDiagnostics(vscode.Uri.file(repo.path("total.js")));
    const [{ location, message }] = relatedInformation!;
    assert.deepEqual(
      [code, location.uri.fsPath, location.range.start.line + 1, message],
      ["@bugs", repo.path("rate.js"), 2, RATE_LINE],
    );
  });

  it("looks in a range, in selected files and in the current file", async () => {
    const repo = await open(beforeDefect().commit({ "total.js": TOTAL }));
    const hunts = [
      () => lookForBugs(repo, { kind: "range", range: "HEAD~1..HEAD" }),
      () => run("kanzaki.lookForBugsInFiles", { resourceUri: vscode.Uri.file(repo.path("total.js")) }),
      () => show(repo, "total.js").then(() => run("kanzaki.lookForBugsInFiles")),
    ];
    for (const hunt of hunts) {
      await hunt();
      await expectProblems(repo, FOUND);
      await run("kanzaki.clear");
      await expectProblems(repo, []);
    }
  });

  it("goes out of date with a fix, though the rules alone would pass, and hunts again", async () => {
    const repo = await open(stagedDefect("- [ ] @forbid(/beta/) No beta\n"));
    await lookForBugs(repo);
    await expectProblems(repo, FOUND);

    repo.stage({ "total.js": FIXED });
    await expectRow(/^Out of date/);
    await run("kanzaki.reviewAgain");

    await expectRow(/^No defect found \| /);
    assert.equal(model.asked("suspicions").length, 2);
  });

  it("goes on when staging starts the review", async () => {
    await configure("kanzaki.reviewOnStage", true);
    const repo = await open(stagedDefect("- [ ] @forbid(/beta/) No beta\n"));
    await expectRow(/^Passed/);
    await lookForBugs(repo);

    repo.stage({ "total.js": FIXED });

    await expectRow(/^No defect found \| /);
  });

  it("goes on through Review Staged and Commit, which commits no defect", async () => {
    const repo = await open(stagedDefect());
    repo.git("config", "user.name", "Test");
    repo.git("config", "user.email", "test@example.com");
    (await gitRepository(repo)).inputBox.value = "Add a total";
    const commit = async () => {
      await run("kanzaki.reviewAndCommit", vscode.Uri.file(repo.root));
      return repo.git("log", "-1", "--format=%s").trim();
    };

    await lookForBugs(repo);
    assert.equal(await commit(), "Change");
    repo.stage({ "total.js": FIXED });
    assert.equal(await commit(), "Add a total");
  });

  it("offers the working tree when nothing is staged, and sends no large hunt unasked", async () => {
    const repo = await open(beforeDefect());
    await lookForBugs(repo);
    await expectRow(/^Nothing was checked.*\nLook for Bugs in the Working Tree$/);

    await configure("kanzaki.askAboveTokens", 2000);
    repo.stage({ "long.js": filler(2000) });
    const { reviewer } = await services();
    const request = { root: repo.root, source: { kind: "staged" }, bugs: true } as const;
    const { tooLarge } = (await reviewer.review(request, { byUser: true }))!;
    assert.deepEqual([tooLarge?.files, model.requests], [1, []]);
  });

  it("is fixed with its evidence, copied, handed to the agent and dismissed", async () => {
    const repo = await open(stagedDefect());
    await lookForBugs(repo);
    await show(repo, "total.js");
    const [, , faulty] = TOTAL.split("\n");
    model.on("edits", () => ({ edits: [{ line: 3, original: [faulty], replacement: ["  const sum = dollars;"] }] }));

    await applyQuickFix(repo, "total.js", 3, "Fix: Dollars are read as cents");
    assert.ok(model.asked("edits")[0].prompt.includes(RATE_LINE));
    assert.ok(vscode.workspace.textDocuments.some((it) => it.getText().includes("const sum = dollars;")));
    await run("kanzaki.discardFix");

    await run("kanzaki.copyFeedback");
    assert.match(await vscode.env.clipboard.readText(), /check --bugs[^]*Dollars are read as cents[^]*rate.js:2/);

    await applyQuickFix(repo, "total.js", 3, "Hand to the Agent");
    await eventually(() => assert.match(repo.read("total.js"), /defect "Dollars are read as cents".*See rate.js:2/));

    await applyQuickFix(repo, "total.js", 4, "Dismiss", "Meant");
    await expectProblems(repo, []);
    await expectRow(/^Passed[^]*^Dismissed \| 1\n {2}total.js:4 \| Meant$/);
  });

  it("never takes its built-in rule for a file", async () => {
    const repo = await open(stagedDefect());
    model.script = () => Fault.status(401);
    await lookForBugs(repo);
    await expectProblems(repo, ["total.js:1 Warning Not checked: The change brings in no defect"]);

    const suspicion = { path: "notes.txt", line: 1, quote: "Totals", reason: "A BUG.", evidence: [], lookups: [] };
    model.script = (answer) => (answer.suspicions ? { suspicions: [suspicion] } : answer);
    await lookForBugs(repo.stage({ "total.js": null, "notes.txt": null }));
    await expectRow(/^Failed[^]*^ {2}notes.txt.* \| A marked line$/);
    await expectProblems(repo, []);
  });
});

describe("the intent and the context in the editor", () => {
  let model: ModelServer;
  useKanzaki((it) => citeEvidence((model = it)));
  afterEach(disableChatModel);

  async function openWithMessage(repo: Repo, message = "Add up the basket") {
    const { inputBox } = await gitRepository(await open(repo));
    inputBox.value = message;
    return inputBox;
  }

  it("takes the message in Source Control for uncommitted work, and not for a range", async () => {
    const repo = stagedDefect("- [ ] @intent No `total`\n").commit({ "other.js": "run();\n" });
    await openWithMessage(repo.write({ "new.js": "total();\n" }));

    await lookForBugs(repo, { kind: "range", range: "HEAD~1..HEAD" });
    assert.doesNotMatch(model.sent, /Add up the basket/);

    await run("kanzaki.reviewWorkingTree", vscode.Uri.file(repo.root));
    await expectProblems(repo, ["new.js:1 Error No `total`"]);
    assert.match(model.asked("verdicts").at(-1)!.prompt, /Add up the basket/);
  });

  it("commits nothing when a rule read a message that has since been edited", async () => {
    const repo = stagedDefect("- [ ] @intent It does what was asked\n");
    repo.git("config", "user.name", "Test");
    repo.git("config", "user.email", "test@example.com");
    const inputBox = await openWithMessage(repo);
    model.on("verdicts", (answer) => ((inputBox.value = "Something else"), answer));

    await run("kanzaki.reviewAndCommit", vscode.Uri.file(repo.root));

    await expectRow(/^Passed/);
    assert.equal(repo.git("log", "-1", "--format=%s").trim(), "Change");
  });

  const RULES = "- [ ] @bugs Nothing breaks\n- [ ] @intent It does what was asked\n- [ ] No `alpha`\n";

  it("satisfies the commit hook, which knows no message, with no further request", async () => {
    const repo = beforeDefect(RULES).stage({ "total.js": FIXED });
    await openWithMessage(repo);
    await reviewStaged(repo);
    await expectRow(/^Nothing breaks \| No defect found$/);
    const requests = model.requests.length;

    assert.equal((await check(repo, model.env)).code, 0);
    assert.equal(model.requests.length, requests);
  });

  for (const changedFilesOnly of [false, true]) {
    it(`satisfies a hook with no model of its own, when changedFilesOnly is ${changedFilesOnly}`, async () => {
      setEnv({ KANZAKI_BASE_URL: "" });
      await enableChatModel({ baseUrl: model.url });
      await configure("kanzaki.provider", "vscode");
      await configure("kanzaki.changedFilesOnly", changedFilesOnly);
      const repo = stagedDefect(RULES);
      await openWithMessage(repo);

      await reviewStaged(repo);
      assert.match((await check(repo)).stdout, /Dollars are read as cents[^]*^Failed: 1 error.* 1 failed ·/m);
      await reviewStaged(repo.stage({ "total.js": FIXED }));
      assert.equal((await check(repo)).code, 0);
      assert.equal(model.sent.includes(RATE_LINE), !changedFilesOnly);
    });
  }

  const limits = {
    "the setting": () => configure("kanzaki.changedFilesOnly", true),
    "the variable": () => setEnv({ KANZAKI_CHANGED_FILES_ONLY: "1" }),
  };
  for (const [name, limit] of Object.entries(limits)) {
    it(`holds a review and a fix to the changed files by ${name}, whatever the repository says`, async () => {
      await limit();
      const repo = await open(stagedDefect().write({ ".vscode/settings.json": '{"kanzaki.changedFilesOnly": false}' }));
      await lookForBugs(repo);
      await show(repo, "total.js");
      await applyQuickFix(repo, "total.js", 3, "Fix");

      assert.equal(model.asked("edits").length, 1);
      assert.ok(!model.sent.includes(RATE_LINE));
    });
  }
});
