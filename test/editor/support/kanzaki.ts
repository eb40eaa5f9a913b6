// Host tests: a repository in the workspace, a model for it, and what the user would see of a review.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import * as vscode from "vscode";
import { name, publisher } from "../../../package.json";
import type { Services } from "../../../src/extension/services";
import { topNodes } from "../../../src/extension/view/review-view";
import { childrenOf, nodesOf, type Row, type TreeNode } from "../../../src/extension/view/tree-item";
import { ModelServer } from "../../support/model-server";
import type { Repo } from "../../support/repo";
import { eventually } from "./eventually";
import { addWorkspaceFolder, removeWorkspaceFolder } from "./workspace-folders";

export const run = (command: string, ...args: unknown[]) => vscode.commands.executeCommand(command, ...args);

const cleanups: (() => unknown)[] = [];

export async function services(): Promise<Services> {
  return vscode.extensions.getExtension<Services>(`${publisher}.${name}`)!.activate();
}

/** Gives each test of the enclosing `describe` a model in the environment, and an editor with nothing left in it. */
export function useKanzaki(assign: (model: ModelServer) => void): void {
  beforeEach(async () => {
    const model = await ModelServer.start();
    setEnv(model.env);
    cleanups.push(() => model.stop());
    assign(model);
    await services();
  });

  afterEach(async () => {
    for (const document of vscode.workspace.textDocuments.filter((it) => it.isDirty)) await document.save();
    // A watched repository stays known after its folder has left the workspace.
    await run("kanzaki.stopWatching");
    await run("workbench.action.closeAllEditors");
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
    const { results } = await services();
    await eventually(() =>
      assert.deepEqual(
        results.states().map(({ root }) => root),
        [],
      ),
    );
  });
}

/** Until the test ends. The tests and the extension share one process. An empty value counts as unset. */
export function setEnv(variables: Record<string, string>): void {
  Object.assign(process.env, variables);
  cleanups.push(() => Object.keys(variables).forEach((variable) => delete process.env[variable]));
}

export async function configure(setting: string, value: unknown): Promise<void> {
  const update = (to: unknown) => vscode.workspace.getConfiguration().update(setting, to, true);
  await update(value);
  cleanups.push(() => update(undefined));
}

/** Adds a repository to the workspace until the test ends, by its root or by another folder. */
export async function open(repo: Repo, folder = repo.root): Promise<Repo> {
  await addWorkspaceFolder(folder);
  cleanups.push(() => removeWorkspaceFolder(folder));
  // Git keeps a repository open after the folder above it has gone.
  if (dirname(repo.root) === folder) cleanups.push(async () => run("git.close", (await gitRepository(repo)).rootUri));
  return repo;
}

export async function gitRepository(repo: Repo) {
  const git = (await vscode.extensions.getExtension("vscode.git")!.activate()).getAPI(1);
  return eventually(() => git.getRepository(vscode.Uri.file(repo.root)) ?? assert.fail("Git has not opened it."));
}

export const reviewStaged = (repo: Repo) => run("kanzaki.reviewStaged", vscode.Uri.file(repo.root));

export const show = (repo: Repo, path: string) => vscode.window.showTextDocument(vscode.Uri.file(repo.path(path)));

export async function typeAt(editor: vscode.TextEditor, line: number, text: string): Promise<void> {
  assert.ok(await editor.edit((edit) => edit.insert(new vscode.Position(line - 1, 0), text)));
}

/** Each of Kanzaki's problems under a folder, whatever its scheme, as "path:line Severity first line". */
export function problems(folder: string): string[] {
  const prefix = `${vscode.Uri.file(folder).path}/`;
  const describe = (path: string, { range, severity, message }: vscode.Diagnostic) =>
    `${path.slice(prefix.length)}:${range.start.line + 1} ${vscode.DiagnosticSeverity[severity]} ${message.split("\n")[0]}`;
  return vscode.languages
    .getDiagnostics()
    .filter(([uri]) => uri.path.startsWith(prefix))
    .flatMap(([uri, all]) => all.filter(namesRule).map((it) => describe(uri.path, it)))
    .sort();
}

/** Those about the format of the rules have other codes. */
function namesRule({ source, code }: vscode.Diagnostic): boolean {
  return source === "Kanzaki" && (code === "@bugs" || (typeof code === "object" && /:\d+$/.test(String(code.value))));
}

export function expectProblems({ root }: { root: string }, expected: string[]): Promise<void> {
  return eventually(() => assert.deepEqual(problems(root), expected));
}

/** The rows of the Review view, each as "label | description", indented by depth. */
export async function viewRows(): Promise<string[]> {
  const outline = (rows: Row[], indent: string): string[] =>
    rows.flatMap((row) => [
      indent + [row.label, row.description].filter(Boolean).join(" | "),
      ...outline(childrenOf(row), `${indent}  `),
    ]);
  return outline(await topNodes(await services()), "");
}

/** A row of the Review view, as a command of its menu receives it. */
export async function findRow(label: string): Promise<TreeNode> {
  const flatten = (nodes: TreeNode[]): TreeNode[] =>
    nodes.flatMap((node) => [node, ...flatten(nodesOf(childrenOf(node), node))]);
  return eventually(async () => {
    const nodes = flatten(await topNodes(await services()));
    return nodes.find((it) => it.label === label) ?? assert.fail(`No row is ${label}.`);
  });
}

export async function clickRow(label: string): Promise<void> {
  const { command, arguments: args = [] } = await eventually(
    async () => (await findRow(label)).command ?? assert.fail(`${label} opens nothing.`),
  );
  await run(command, ...args);
}

export function expectRow(pattern: RegExp): Promise<void> {
  return eventually(async () => assert.match((await viewRows()).join("\n"), new RegExp(pattern, "m")));
}

/** The command of the quick fix on a line whose title starts with `title`. */
export function quickFix(repo: Repo, path: string, line: number, title: string): Promise<vscode.Command> {
  return eventually(async () => {
    const range = new vscode.Range(line - 1, 0, line - 1, 0);
    const actions = await run("vscode.executeCodeActionProvider", vscode.Uri.file(repo.path(path)), range, "quickfix");
    const action = (actions as vscode.CodeAction[]).find((it) => it.title.startsWith(title));
    return action?.command ?? assert.fail(`Line ${line} has no quick fix "${title}".`);
  });
}

export async function applyQuickFix(repo: Repo, path: string, line: number, title: string, ...more: unknown[]) {
  const { command, arguments: args = [] } = await quickFix(repo, path, line, title);
  await run(command, ...args, ...more);
}

/** Holds back the model's replies to a task until `release` is called. */
export function hold(model: ModelServer, task: string, reply = (answer: unknown) => answer) {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  model.on(task, async (answer) => released.then(() => reply(answer)));
  return { release, reached: () => eventually(() => assert.ok(model.asked(task).length > 0)) };
}
