import assert from "node:assert/strict";
import * as vscode from "vscode";

/** Host tests: adds a folder to the open workspace. The extension host keeps running. */
export async function addWorkspaceFolder(path: string): Promise<vscode.WorkspaceFolder> {
  const index = folders().length;
  await spliceFolders(index, 0, { uri: vscode.Uri.file(path) });
  return folders()[index]!;
}

export async function removeWorkspaceFolder(path: string): Promise<void> {
  const index = folders().findIndex(({ uri }) => uri.fsPath === vscode.Uri.file(path).fsPath);
  assert.ok(index > 0, `${path} was not added to the workspace.`);
  await spliceFolders(index, 1);
}

function folders(): readonly vscode.WorkspaceFolder[] {
  return vscode.workspace.workspaceFolders ?? [];
}

/** VS Code refuses a further change until it has announced this one. */
async function spliceFolders(...change: Parameters<typeof vscode.workspace.updateWorkspaceFolders>): Promise<void> {
  assert.ok(vscode.workspace.updateWorkspaceFolders(...change), "VS Code refused to change the workspace's folders.");
  await new Promise<void>((resolve) => {
    const listener = vscode.workspace.onDidChangeWorkspaceFolders(() => {
      listener.dispose();
      resolve();
    });
  });
}
