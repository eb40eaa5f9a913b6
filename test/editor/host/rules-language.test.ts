import assert from "node:assert/strict";
import * as vscode from "vscode";
import { name, publisher } from "../../../package.json";
import { ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { reviewOf } from "../../support/review";
import { eventually } from "../support/eventually";
import { addWorkspaceFolder, removeWorkspaceFolder } from "../support/workspace-folders";

const { executeCommand } = vscode.commands;
const activate = () => vscode.extensions.getExtension(`${publisher}.${name}`)!.activate();
const open = (repo: Repo, path = ".kanzaki/rules.md") => vscode.workspace.openTextDocument(repo.path(path));
const whole = (document: vscode.TextDocument) => document.validateRange(new vscode.Range(0, 0, document.lineCount, 0));

async function write(document: vscode.TextDocument, text: string) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, whole(document), text);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

function problemsOf(document: vscode.TextDocument) {
  return vscode.languages
    .getDiagnostics(document.uri)
    .filter(({ source }) => source === "Kanzaki")
    .map(({ severity, code, range }) => `${vscode.DiagnosticSeverity[severity]} ${code} ${document.getText(range)}`);
}

async function hintsOf(document: vscode.TextDocument) {
  const hints = await executeCommand<any[]>("vscode.executeInlayHintProvider", document.uri, whole(document));
  return hints.map(({ position, label }) => `${position.line + 1} ${label.trim()}`);
}

function actionsAt({ uri }: vscode.TextDocument, line: number) {
  const range = new vscode.Range(line - 1, 0, line - 1, 0);
  return executeCommand<vscode.CodeAction[]>("vscode.executeCodeActionProvider", uri, range, "quickfix");
}

async function hoverAt(document: vscode.TextDocument, word: string) {
  const position = document.positionAt(document.getText().indexOf(word) + 1);
  const hovers = await executeCommand<any[]>("vscode.executeHoverProvider", document.uri, position);
  return hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join();
}

describe("a rules file in the editor", () => {
  let repo: Repo;
  let rules: vscode.TextDocument;

  before(async () => {
    repo = Repo.with("", {
      ".gitignore": "dist/\n",
      "a.ts": "",
      "[x](command:x).ts": "",
      "api/b.ts": "",
      "api/.kanzaki/rules.md": "## Own (/b.*)\r\n-[ ] one\r\n```\r\n- [ ] two\r\n## Other (/a.*)",
      "notes.md": "-[x] done",
    }).write({ "dist/c.ts": "" });
    await activate();
    await addWorkspaceFolder(repo.root);
    rules = await open(repo);
  });

  afterEach(() => vscode.workspace.saveAll());
  after(async () => {
    await executeCommand("workbench.action.closeAllEditors");
    await removeWorkspaceFolder(repo.root);
  });

  it("is validated before it is saved, and other Markdown is not", async () => {
    const notes = await open(repo, "notes.md");
    await write(rules, "## A (*.ts\n- [ ] !err 😀\n- [ ] ok");
    const expected = ["Error unbalanced-heading (", "Error unknown-severity !err"];
    await eventually(() => assert.deepEqual(problemsOf(rules), expected));
    assert.deepEqual(problemsOf(notes), []);

    await write(rules, "- [ ] ok");
    await eventually(() => assert.deepEqual(problemsOf(rules), []));
  });

  it("counts the files of each heading, warns of none, and follows the disk", async () => {
    await write(rules, "## A (*.ts, *.tsx)\n## B (*.py)\n## Security (OWASP)");
    const hints = ["1 3 files match", "2 No file matches", "3 Applies to every file"];
    await eventually(async () => assert.deepEqual(await hintsOf(rules), hints));
    await eventually(() => assert.deepEqual(problemsOf(rules), ["Hint unused-glob *.tsx", "Warning no-match *.py"]));

    // Again and again, because a new folder's watcher starts late.
    await eventually(async () => {
      repo.write({ [`new-${Date.now()}.py`]: "" });
      await eventually(() => assert.deepEqual(problemsOf(rules), ["Hint unused-glob *.tsx"]), 4000);
    });
  });

  it("explains a tag, and lists a glob's files as text", async () => {
    await write(rules, "## A (*.ts)\n- [ ] ！warn text");
    await eventually(async () => assert.match(await hoverAt(rules, "！warn"), /never blocks/));
    await eventually(async () =>
      assert.equal(await hoverAt(rules, "*.ts"), "3 files match\n\n    [x](command:x).ts\n    a.ts\n    api/b.ts"),
    );
  });

  it("explains @bugs and @intent", async () => {
    await write(rules, "- [ ] @bugs One\n- [ ] @intent Two");
    await eventually(async () => assert.match(await hoverAt(rules, "@bugs"), /hunts for any defect/));
    assert.match(await hoverAt(rules, "@intent"), /what the change is for/);
  });

  it("completes the tags that a rule lacks", async () => {
    await write(rules, "- [ ] !warn @file @");
    const list = await executeCommand<any>("vscode.executeCompletionItemProvider", rules.uri, whole(rules).end, "@");
    assert.deepEqual(
      list.items.filter(({ kind }) => kind === vscode.CompletionItemKind.Keyword).map((it) => it.insertText.value),
      [
        "@diff ",
        "@state ",
        "@state(${1:globs}) ",
        "@forbid(/${1:pattern}/) ",
        "@when(/${1:pattern}/) ",
        "@bugs ",
        "@intent ",
      ],
    );
  });

  it("is repaired by quick fixes in a subfolder, with its line ends and its own files", async () => {
    const nested = await open(repo, "api/.kanzaki/rules.md");
    for (const line of [3, 2]) {
      await vscode.workspace.applyEdit((await actionsAt(nested, line))[0].edit!);
    }

    assert.equal(nested.getText(), "## Own (/b.*)\r\n- [ ] one\r\n```\r\n```\r\n- [ ] two\r\n## Other (/a.*)");
    await eventually(() => assert.deepEqual(problemsOf(nested), ["Warning no-match /a.*"]));
  });

  it("warns of a plain list, and makes it rules from any of its items", async () => {
    await write(rules, "## A\n- one\n- two\n");
    await eventually(() => assert.deepEqual(problemsOf(rules), ["Warning plain-list - one"]));

    const actions = await actionsAt(rules, 3);
    assert.deepEqual(
      actions.map(({ title }) => title),
      ["Make each item a rule", "Mark the list as background"],
    );
    await vscode.workspace.applyEdit(actions[0].edit!);
    assert.equal(rules.getText(), "## A\n- [ ] one\n- [ ] two\n");
    await eventually(() => assert.deepEqual(problemsOf(rules), []));
  });

  it("can be any file that KANZAKI_RULES_PATH names, whose globs are then from the root", async () => {
    repo.write({
      "docs/team/checks.md": "## A (/a.ts)\n- [ ] !err one\n",
      ".env": "KANZAKI_RULES_PATH=docs/team/checks.md\n",
    });
    const custom = await open(repo, "docs/team/checks.md");
    await eventually(() => assert.deepEqual(problemsOf(custom), ["Error unknown-severity !err"]));
    await eventually(async () => assert.deepEqual(await hintsOf(custom), ["1 1 file matches"]));

    repo.write({ ".env": null });
    await eventually(() => assert.deepEqual(problemsOf(custom), []));
  });

  it("is opened as it is by Create Rules", async () => {
    const before = repo.read(".kanzaki/rules.md");
    await executeCommand("kanzaki.init", vscode.Uri.file(repo.root));

    assert.equal(vscode.window.activeTextEditor?.document, rules);
    assert.equal(repo.read(".kanzaki/rules.md"), before);
  });
});

describe("a rule's last outcome", () => {
  const text =
    "- [ ] No `eval`\n- [ ] `a` comes with `b`\n- [ ] @forbid(/debugger/) No stop\n## A (*.py)\n- [ ] No `x`\n";
  let server: ModelServer;

  before(async () => (server = await ModelServer.start()));
  afterEach(() => vscode.workspace.saveAll());
  after(async () => {
    await executeCommand("workbench.action.closeAllEditors");
    await executeCommand("kanzaki.clear");
    await server.stop();
  });

  async function reviewed(withModel: boolean) {
    const repo = Repo.with(text).stage({ "one.ts": "eval(b);\n" });
    const result = await reviewOf(repo, withModel ? server : undefined);
    (await activate()).results.update({ ...result, result });
    return open(repo);
  }
  const outcomesIn = async (document: vscode.TextDocument) =>
    (await hintsOf(document)).filter((hint) => !hint.includes("match"));

  it("stands beside it with its reach, moves with it, and goes when it is reworded", async () => {
    const rules = await reviewed(true);
    const expected = ["1 ✗ 1 finding", "1 @file", "2 ✓ passed", "2 @change", "3 ✓ passed", "5 – not applicable"];
    await eventually(async () => assert.deepEqual(await outcomesIn(rules), expected));

    await write(rules, "\n- [ ] No `eval`\n- [ ] `a` comes with `c`\n- [ ] @forbid(/alert/) No stop");
    assert.deepEqual(await outcomesIn(rules), ["2 ✗ 1 finding", "2 @file"]);
  });

  it("offers to write the reach down, once", async () => {
    const rules = await reviewed(true);
    const [action] = await eventually(async () => {
      const actions = await actionsAt(rules, 2);
      assert.equal(actions[0]?.title, "Write the reach down as @change");
      return actions;
    });
    await vscode.workspace.applyEdit(action.edit!);

    assert.equal(rules.lineAt(1).text, "- [ ] @change `a` comes with `b`");
    assert.deepEqual(await actionsAt(rules, 2), []);
    assert.ok((await outcomesIn(rules)).includes("2 ✓ passed"));
  });

  it("claims no reach when no model gave one", async () => {
    const rules = await reviewed(false);
    const expected = ["1 ? not checked", "2 ? not checked", "3 ✓ passed", "5 – not applicable"];
    await eventually(async () => assert.deepEqual(await outcomesIn(rules), expected));
  });
});
