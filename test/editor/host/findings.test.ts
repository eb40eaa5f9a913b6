import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import * as vscode from "vscode";
import type { ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { eventually } from "../support/eventually";
import {
  applyQuickFix,
  clickRow,
  configure,
  expectProblems,
  expectRow,
  findRow,
  gitRepository,
  hold,
  open,
  reviewStaged,
  run,
  services,
  show,
  typeAt,
  useKanzaki,
} from "../support/kanzaki";

const RULES = "# Rules\n\n- [ ] @file No `alpha`\n- [ ] @forbid(/beta/) No beta\n";
const FIX = { edits: [{ line: 2, original: ["alpha"], replacement: ["first", "letter"] }] };

function previewed(): string | undefined {
  const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
  const uri = input instanceof vscode.TabInputTextDiff ? input.modified.toString() : undefined;
  return vscode.workspace.textDocuments.find((it) => it.uri.toString() === uri)?.getText();
}

describe("a finding", () => {
  let model: ModelServer;
  useKanzaki((it) => (model = it));

  async function reviewed(content = "one\nalpha\n") {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": content }));
    await reviewStaged(repo);
    return { repo, editor: await show(repo, "a.txt") };
  }

  it("leads to its rule, and to feedback for an agent", async () => {
    const { repo } = await reviewed();

    await applyQuickFix(repo, "a.txt", 2, "Go to Rule");
    const { document, selection } = vscode.window.activeTextEditor!;
    assert.equal(document.lineAt(selection.start).text, "- [ ] @file No `alpha`");

    await run("kanzaki.copyFeedback");
    assert.match(await vscode.env.clipboard.readText(), /Location: `a.txt:2`/);
    await run("kanzaki.openFeedback");
    assert.match(vscode.window.activeTextEditor!.document.getText(), /Location: `a.txt:2`/);
  });

  it("has a thread that follows its line, closes once that is edited, and goes with the finding", async () => {
    const { repo, editor } = await reviewed();
    const { commentThreads } = await services();
    const threads = () => commentThreads.in(editor.document.uri);
    const expectThreads = (expected: string[]) =>
      eventually(() => {
        const describe = ({ range, label, contextValue, collapsibleState }: vscode.CommentThread) =>
          `${range!.start.line + 1} ${label} ${contextValue} ${vscode.CommentThreadCollapsibleState[collapsibleState]}`;
        assert.deepEqual(threads().map(describe), expected);
      });
    await expectThreads(["2 No `alpha` fixableFinding Expanded"]);

    await typeAt(editor, 1, "beta\n");
    await expectProblems(repo, ["a.txt:1 Error No beta", "a.txt:3 Error No `alpha`"]);
    await expectThreads(["3 No `alpha` fixableFinding Expanded"]);
    await typeAt(editor, 3, "not ");
    await expectThreads(["3 No `alpha` editedFinding Collapsed"]);

    await run("kanzaki.dismiss", threads()[0], "Meant");
    await expectThreads([]);
  });

  it("has the only open thread in its file when the user goes to it", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "one\nbeta 1\nbeta 2\n" }));
    await reviewStaged(repo);
    const { commentThreads } = await services();
    const openLines = () =>
      commentThreads
        .in(vscode.Uri.file(repo.path("a.txt")))
        .filter(({ collapsibleState }) => collapsibleState === vscode.CommentThreadCollapsibleState.Expanded)
        .map(({ range }) => range!.start.line + 1);

    for (const line of [3, 2]) {
      await clickRow(`a.txt:${line}`);
      await eventually(() => assert.deepEqual(openLines(), [line]));
    }
  });

  it("is dismissed with a reason, and restored, with no request", async () => {
    const { repo } = await reviewed();

    await applyQuickFix(repo, "a.txt", 2, "Dismiss", "It is a name");
    await expectProblems(repo, []);
    await expectRow(/^Passed[^]*^Dismissed \| 1/);
    const [file] = readdirSync(repo.path(".kanzaki/dismissals"));
    assert.equal(JSON.parse(repo.read(`.kanzaki/dismissals/${file}`)).reason, "It is a name");
    assert.equal(repo.git("ls-files", ".kanzaki/dismissals"), `.kanzaki/dismissals/${file}\n`);

    await run("kanzaki.restore", { root: repo.root, finding: (await services()).results.all()[0].dismissed[0] });
    await expectProblems(repo, ["a.txt:2 Error No `alpha`"]);
    await expectRow(/^Failed: 1 error/);
    assert.equal(repo.git("ls-files", ".kanzaki/dismissals"), "");
    assert.equal(model.requests.length, 1);
  });

  it("stays dismissed when the finding on the next line is fixed", async () => {
    const { repo } = await reviewed("one\nbeta 1\nbeta 2\n");
    await applyQuickFix(repo, "a.txt", 2, "Dismiss", "Meant");
    await expectProblems(repo, ["a.txt:3 Error No beta"]);

    await reviewStaged(repo.stage({ "a.txt": "one\nbeta 1\nfixed\n" }));

    await expectRow(/^Passed[^]*^Dismissed \| 1\n {2}a.txt:2 \| Meant/);
    await expectProblems(repo, []);
  });

  it("is dismissed after a cancel, and then shows its reason and follows its line", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "one\nbeta\n" }));
    const verdicts = hold(model, "verdicts");
    const reviewing = reviewStaged(repo);
    await verdicts.reached();
    await expectRow(/^ {2}a.txt:2/);
    await run("kanzaki.cancel");
    await reviewing;

    await run("kanzaki.dismiss", await findRow("a.txt:2"), "Meant");
    await expectRow(/^Cancelled.*\nReview Again\nDismissed \| 1\n {2}a.txt:2 \| Meant/);
    await expectProblems(repo, []);

    await typeAt(await show(repo, "a.txt"), 1, "typed\n");
    await expectRow(/^ {2}a.txt:3 \| Meant/);
    await run("kanzaki.restore", await findRow("a.txt:3"));
    await expectRow(/^No beta \| failed\n {2}a.txt:3/);
    await expectProblems(repo, ["a.txt:3 Error No beta"]);
  });

  it("is fixed after a preview, in the file's own line ends, as one undo step", async () => {
    const { repo, editor } = await reviewed("one\r\nalpha\r\nthree\r\nfour");
    model.on("edits", () => ({ edits: [...FIX.edits, { line: 3, original: ["three"], replacement: [] }] }));

    await applyQuickFix(repo, "a.txt", 2, "Fix");
    await eventually(() => assert.equal(previewed(), "one\r\nfirst\r\nletter\r\nfour"));
    assert.equal(editor.document.isDirty, false);

    await run("kanzaki.applyFix");
    const { document } = vscode.window.activeTextEditor!;
    assert.equal(document.getText(), "one\r\nfirst\r\nletter\r\nfour");
    await expectProblems(repo, ["a.txt:2 Information Edited, awaiting review: No `alpha`"]);

    await run("undo");
    await eventually(() => assert.equal(document.getText(), "one\r\nalpha\r\nthree\r\nfour"));
  });

  it("is staged and reviewed again once its line is edited", async () => {
    const { repo, editor } = await reviewed();
    await gitRepository(repo);
    await editor.edit((edit) => edit.replace(editor.document.lineAt(1).range, "omega"));

    await applyQuickFix(repo, "a.txt", 2, "Stage This File and Review Again");

    await expectRow(/^Passed/);
    assert.equal(repo.git("show", ":a.txt"), "one\nomega\n");
  });

  it("is not fixed when the text moves during the request or the preview", async () => {
    const { repo, editor } = await reviewed();
    const edits = hold(model, "edits", () => FIX);

    const fixing = applyQuickFix(repo, "a.txt", 2, "Fix");
    await edits.reached();
    await typeAt(editor, 1, "typed\n");
    edits.release();
    await fixing;
    assert.equal(previewed(), undefined);

    await applyQuickFix(repo, "a.txt", 3, "Fix");
    await eventually(() => assert.ok(previewed()));
    const edit = new vscode.WorkspaceEdit();
    edit.insert(editor.document.uri, new vscode.Position(0, 0), "more\n");
    await vscode.workspace.applyEdit(edit);
    await run("kanzaki.applyFix");
    assert.equal(editor.document.getText(), "more\ntyped\none\nalpha\n");
  });

  it("is never fixed in the rules file, where it stands for want of a file", async () => {
    const repo = await open(Repo.with("- [ ] Tests are kept\n").stage({ "a.txt": "one\n" }));
    const findings = [{ path: null, line: null, quote: null, reason: "None is added." }];
    model.on("verdicts", () => ({ verdicts: [{ rule: "R1", findings }] }));
    await reviewStaged(repo);
    await expectProblems(repo, [".kanzaki/rules.md:1 Error Tests are kept"]);

    await show(repo, ".kanzaki/rules.md");
    await run("kanzaki.fix");

    assert.deepEqual(model.asked("edits"), []);
  });

  it("comes from a pattern as the user types, on changed lines only, with no model", async () => {
    const repo = await open(Repo.with(RULES, { "a.txt": "beta of old\n" }));
    const editor = await show(repo, "a.txt");

    await typeAt(editor, 1, "new beta\nalpha\n");
    await expectProblems(repo, ["a.txt:1 Error No beta"]);
    await typeAt(editor, 4, "last beta\n");
    await expectProblems(repo, ["a.txt:1 Error No beta", "a.txt:4 Error No beta"]);

    await applyQuickFix(repo, "a.txt", 1, "Dismiss", "Meant");
    await expectProblems(repo, ["a.txt:4 Error No beta"]);

    await configure("kanzaki.patternsAsYouType", false);
    await expectProblems(repo, []);
    assert.equal(model.requests.length, 0);
  });
});
