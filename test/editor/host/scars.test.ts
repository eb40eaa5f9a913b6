import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import * as vscode from "vscode";
import { openProject, requireRepository } from "../../../src/core/git/repository";
import { addScar } from "../../../src/core/scars/actions/add";
import { resolveScar } from "../../../src/core/scars/actions/resolve";
import { readRecords } from "../../../src/core/scars/records";
import { leaveScar } from "../../../src/extension/scars/leave";
import { scarRows } from "../../../src/extension/scars/rows";
import type { Row } from "../../../src/extension/view/tree-item";
import { Repo } from "../../support/repo";
import { eventually } from "../support/eventually";
import {
  applyQuickFix,
  configure,
  expectProblems,
  open,
  reviewStaged,
  run,
  services,
  show,
  typeAt,
  useKanzaki,
} from "../support/kanzaki";

const CODE = "def f():\n    return 1\n";
const ASK = "# @kizu[ask]: explain this change\n";
const UNCHANGED = "Nothing changed here.";

function pointAt(editor: vscode.TextEditor, line: number): vscode.TextEditor {
  editor.selection = new vscode.Selection(line - 1, 0, line - 1, 0);
  return editor;
}

/** The rows of the Scars view that have nothing under them. */
function expectRows(expected: string[]): Promise<void> {
  const leaves = (rows: Row[]): string[] =>
    rows.flatMap((row) =>
      row.children ? leaves(row.children) : [row.label, row.description ?? []].flat().join(" | "),
    );
  return eventually(async () => assert.deepEqual(leaves(await scarRows(await services())), expected));
}

async function clickLens({ document }: vscode.TextEditor, line: number, title: string, ...more: unknown[]) {
  const { command } = await eventually(async () => {
    const lenses = (await run("vscode.executeCodeLensProvider", document.uri)) as vscode.CodeLens[];
    return lenses.find((it) => it.range.start.line === line - 1 && it.command?.title === title) ?? assert.fail(title);
  });
  await run(command!.command, ...command!.arguments!, ...more);
}

describe("a scar in the editor", () => {
  useKanzaki(() => {});
  beforeEach(() => configure("files.autoSave", "off"));

  it("reaches the disk and the document, changing no other byte, and is edited and resolved by its lens", async () => {
    const original = "\uFEFFdef f():  \r\n    return 1\r\n\nf()";
    const repo = await open(Repo.empty().commit({ "a.py": original }));
    const editor = pointAt(await show(repo, "a.py"), 2);

    await run("kanzaki.scarReject");
    assert.equal(repo.read("a.py"), original.replace("    r", "    # @kizu[reject]: revert this change\r\n    r"));
    await eventually(() => assert.match(editor.document.lineAt(1).text, /@kizu\[reject\]/));
    assert.equal(editor.document.isDirty, false);

    await clickLens(editor, 2, "Edit", "return 2");
    await expectRows(["return 2 | line 3"]);
    await eventually(() => assert.match(editor.document.lineAt(1).text, /return 2/));
    await clickLens(editor, 2, "Resolve");
    assert.equal(repo.read("a.py"), original);
    await expectRows([]);
  });

  it("reaches the document of a file that the workspace's watcher leaves out", async () => {
    await configure("files.watcherExclude", { "**/quiet/**": true });
    const repo = await open(Repo.empty().commit({ "quiet/a.py": "" }));
    const editor = await show(repo, "quiet/a.py");
    // A watcher takes a moment to start, and says nothing when it has.
    await eventually(async () => {
      repo.write({ "quiet/a.py": CODE });
      await eventually(() => assert.equal(editor.document.getText(), CODE), 1000);
    });

    pointAt(editor, 1);
    await run("kanzaki.scarAsk");
    await eventually(() => assert.equal(editor.document.getText(), ASK + CODE));
    await clickLens(editor, 1, "Resolve");
    await eventually(() => assert.equal(editor.document.getText(), CODE));
  });

  it("waits in a buffer with unsaved edits, and leaves other unsaved work alone", async () => {
    const repo = await open(Repo.empty().commit({ "a.py": CODE, "b.py": CODE }));
    const editor = await show(repo, "a.py");
    await typeAt(editor, 1, "x = 1\n");
    pointAt(editor, 1);
    await run("kanzaki.scarAsk");
    pointAt(editor, 4);
    await run("kanzaki.scarAsk");
    assert.equal(repo.read("a.py"), CODE);
    await clickLens(editor, 4, "Resolve");
    await expectRows(["explain this change | line 2 · waits for a save"]);

    pointAt(await show(repo, "b.py"), 1);
    await run("kanzaki.scarComment", "rename it");
    assert.equal(repo.read("b.py"), `# @kizu[free]: rename it\n${CODE}`);

    await editor.document.save();
    assert.equal(repo.read("a.py"), `${ASK}x = 1\n${CODE}`);
    await expectRows(["explain this change | line 2", "rename it | line 2"]);
  });

  it("is kept beside a file without comments, and its lens follows typing", async () => {
    const json = '{\n  "a": 1,\n  "b": 2\n}\n';
    const repo = await open(Repo.empty().commit({ "a.json": json }));
    const editor = pointAt(await show(repo, "a.json"), 3);
    await run("kanzaki.scarAsk");
    assert.equal(repo.read("a.json"), json);
    await expectRows(["explain this change | line 3 · kept beside the file"]);

    await typeAt(editor, 2, '  "z": 0,\n');
    await clickLens(editor, 4, "Resolve");
    await expectRows([]);
  });

  it("is withdrawn when its comment is deleted in the editor, and kept when its file is overwritten", async () => {
    const repo = await open(Repo.empty().commit({ "a.py": CODE, "b.py": CODE }));
    repo.write({ "a.py": ASK + CODE, "b.py": `# @kizu[free]: keep\n${CODE}` });
    await expectRows(["explain this change | line 2", "keep | line 2"]);

    const editor = await show(repo, "a.py");
    await editor.edit((edit) => edit.replace(new vscode.Range(0, 0, 1, 0), "x = 1\n"));
    await editor.document.save();
    repo.write({ "b.py": `x = 1\n${CODE}` });
    await expectRows(["keep | line 2 · its comment was erased"]);
  });

  it("goes from the older side of a diff to where that line is now, inside a new block", async () => {
    const repo = await open(Repo.empty().commit({ "a.py": CODE }));
    const wrapped = "x = 1\ndef f():\n    if x:\n        log()\n";
    repo.write({ "a.py": `${wrapped}        return 1\n` });
    const file = vscode.Uri.file(repo.path("a.py"));
    const git = (await vscode.extensions.getExtension("vscode.git")!.activate()).getAPI(1);
    pointAt(await eventually(() => vscode.window.showTextDocument(git.toGitUri(file, "HEAD") as vscode.Uri)), 2);

    await run("kanzaki.scarAsk");
    assert.equal(repo.read("a.py"), `${wrapped}        ${ASK}        return 1\n`);
  });

  it("is listed when it comes from outside, and so is its answer", async () => {
    const repo = await open(Repo.empty().commit({ "old/a.py": ASK + CODE, "b.json": "{}\n" }));
    const committed = "explain this change | line 2 · came with a commit";
    await expectRows([committed]);

    const repository = requireRepository(await openProject(repo.root, { env: repo.env }));
    const scar = await addScar(repository, { path: "b.json", line: 1, kind: "free", text: "why empty" });
    await expectRows(["why empty | line 1 · kept beside the file", committed]);
    await resolveScar(repository, scar, { answer: "Nothing is set yet." });
    await expectRows([committed, "Nothing is set yet.", UNCHANGED]);

    renameSync(repo.path("old"), repo.path("new"));
    repo.write({ "c.py": "# @kizu[free]: typed\nx = 1\n" });
    await expectRows(["typed | line 2", committed, "Nothing is set yet.", UNCHANGED]);
    const { scars } = await services();
    await eventually(() => assert.equal(scars.inRepository(repo.root)!.open[1].path, "new/a.py"));
  });

  it("shows its answer in a thread, takes a reply there, and keeps the conversation", async () => {
    const repo = await open(Repo.empty().commit({ "a.txt": CODE }));
    const { document } = await show(repo, "a.txt");
    const { commentThreads } = await services();
    const repository = requireRepository(await openProject(repo.root, { env: repo.env }));
    const expectThread = (uri: () => vscode.Uri, state: string, ...bodies: string[]) =>
      eventually(() => {
        const [thread, ...others] = commentThreads.in(uri());
        const shown = [thread?.range?.start.line, vscode.CommentThreadCollapsibleState[thread?.collapsibleState]];
        assert.deepEqual([...shown, thread?.comments.map(({ body }) => body), others], [1, state, bodies, []]);
        return thread;
      });

    const scar = await addScar(repository, { path: "a.txt", line: 2, kind: "free", text: "why one" });
    await resolveScar(repository, scar, { answer: "It is *fixed*." });
    const thread = await expectThread(() => document.uri, "Expanded", "why one", "It is *fixed*.");
    await run("kanzaki.replyToAnswer", { thread, text: "make it\ntwo" });
    await expectRows(["make it two | line 2 · kept beside the file"]);

    await resolveScar(repository, readRecords(repository.gitDir).at(-1)!, { answer: "No." });
    const conversation = ["why one", "It is *fixed*.", "make it two", "No."];
    await run("kanzaki.showAnswer", await expectThread(() => document.uri, "Expanded", ...conversation));
    const inFront = () => (vscode.window.tabGroups.activeTabGroup.activeTab!.input as vscode.TabInputTextDiff).modified;
    await expectThread(inFront, "Expanded", ...conversation);
  });

  it("is followed above the workspace folder, and can be undone without a trace", async () => {
    const repo = Repo.empty().commit({ "a.txt": CODE, "sub/b.py": CODE });
    await open(repo, repo.path("sub"));
    const all = await services();
    await eventually(() => assert.ok(all.scars.inRepository(repo.root)));
    const repository = requireRepository(await openProject(repo.root, { env: repo.env }));
    const scar = await addScar(repository, { path: "a.txt", line: 2, kind: "ask" });
    await expectRows(["explain this change | line 2 · kept beside the file"]);
    await resolveScar(repository, scar, { answer: "It is a stub." });
    await expectRows(["It is a stub.", UNCHANGED]);

    let undo!: () => Promise<void>;
    const listener = all.scars.onDidLeaveScar((left) => (undo = left.undo));
    await leaveScar(all, (await show(repo, "sub/b.py")).document, 1, () => ({ kind: "ask" }));
    listener.dispose();
    assert.equal(repo.read("sub/b.py"), ASK + CODE);
    await undo();
    assert.equal(repo.read("sub/b.py"), CODE);
    assert.deepEqual(
      readRecords(repository.gitDir).map(({ path }) => path),
      ["a.txt"],
    );
  });

  it("hands a finding to the agent, whose words break no pattern rule", async () => {
    const repo = await open(Repo.with("- [ ] @forbid(/beta/) No beta\n").stage({ "a.py": "x = 1\nbeta = 2\n" }));
    await reviewStaged(repo);
    const editor = await show(repo, "a.py");
    await applyQuickFix(repo, "a.py", 2, "Hand to the Agent");

    assert.match(repo.read("a.py"), /^x = 1\n# @kizu\[free\]: .*"No beta".*\nbeta = 2\n$/);
    assert.equal(readRecords(repo.path(".git"))[0].quote, "beta = 2");
    await eventually(() => assert.equal(editor.document.getText(), repo.read("a.py")));
    await typeAt(editor, 4, "beta = 3\n");
    await expectProblems(repo, ["a.py:3 Error No beta", "a.py:4 Error No beta"]);
  });
});
