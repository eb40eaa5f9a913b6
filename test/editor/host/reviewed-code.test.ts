import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import * as vscode from "vscode";
import type { ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { eventually } from "../support/eventually";
import { clickRow, expectProblems, expectRow, findRow, open, reviewStaged, run, useKanzaki } from "../support/kanzaki";

const RULES = "- [ ] @forbid(/beta/) No beta\n";

/** The active tab's title, and the line at its cursor. */
function expectShown(title: string, line: string): Promise<void> {
  return eventually(() => {
    const { document, selection } = vscode.window.activeTextEditor!;
    const shown = [vscode.window.tabGroups.activeTabGroup.activeTab?.label, document.lineAt(selection.start).text];
    assert.deepEqual(shown, [title, line]);
  });
}

async function oldSide(): Promise<string> {
  const { original } = vscode.window.tabGroups.activeTabGroup.activeTab!.input as vscode.TabInputTextDiff;
  return (await vscode.workspace.openTextDocument(original)).getText();
}

describe("a finding whose code is not in the working tree", () => {
  let model: ModelServer;
  useKanzaki((it) => (model = it));

  it("opens the last version of a deleted file, at its line", async () => {
    const repo = Repo.with("- [ ] Tests are kept\n", { "test.txt": "set up\ncheck\n" }).stage({ "test.txt": null });
    const findings = [{ path: "test.txt", line: 2, quote: "check", reason: "It is deleted." }];
    model.on("verdicts", () => ({ verdicts: [{ rule: "R1", findings }] }));
    await reviewStaged(await open(repo));

    await expectProblems(repo, ["test.txt:2 Error Tests are kept"]);
    await clickRow("test.txt:2");
    await expectShown("test.txt (deleted)", "check");
  });

  it("opens the diff of a range that is not checked out, and can be dismissed there", async () => {
    const repo = Repo.with(RULES, { "a.txt": "one\n", "old.txt": "1\n2\n3\n4\n5\n6\n7\n8\n" });
    repo.git("switch", "--quiet", "--create", "feature");
    repo.commit({ "a.txt": "one\nbeta 1\nbeta 2\n", "old.txt": null, "新 #.txt": `${repo.read("old.txt")}beta\n` });
    repo.git("switch", "--quiet", "main");
    await open(repo);
    await run("kanzaki.lookForBugs", { root: repo.root, source: { kind: "range", range: "main..feature" } });

    await expectRow(/^Failed: 3 errors/);
    await expectProblems(repo, ["a.txt:2 Error No beta", "a.txt:3 Error No beta", "新 #.txt:9 Error No beta"]);
    assert.deepEqual(vscode.languages.getDiagnostics(vscode.Uri.file(repo.path("a.txt"))), []);
    assert.equal((await findRow("a.txt:3")).kind, "finding");

    await clickRow("新 #.txt:9");
    await expectShown("新 #.txt (as reviewed)", "beta");
    assert.equal(await oldSide(), repo.read("old.txt"));

    await clickRow("a.txt:3");
    await expectShown("a.txt (as reviewed)", "beta 2");
    await run("kanzaki.dismiss", undefined, "Meant");
    await expectProblems(repo, ["a.txt:2 Error No beta", "新 #.txt:9 Error No beta"]);
  });

  it("stays in Problems when its staged file is renamed on disk, and goes back with the file", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "one\nbeta\n" }));
    await reviewStaged(repo);
    const onDisk = () => vscode.languages.getDiagnostics(vscode.Uri.file(repo.path("a.txt"))).length;
    await eventually(() => assert.equal(onDisk(), 1));

    renameSync(repo.path("a.txt"), repo.path("b.txt"));
    await eventually(() => assert.equal(onDisk(), 0));
    await expectProblems(repo, ["a.txt:2 Error No beta"]);
    await expectRow(/^Failed: 1 error/);
    await clickRow("a.txt:2");
    await expectShown("a.txt (as reviewed)", "beta");

    renameSync(repo.path("b.txt"), repo.path("a.txt"));
    await eventually(() => assert.equal(onDisk(), 1));
    await expectProblems(repo, ["a.txt:2 Error No beta"]);
  });
});
