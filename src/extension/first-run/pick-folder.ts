import { basename } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { isOutside, pathFrom, realPath } from "../../core/system/files";
import { gitApi } from "../git-extension";

/**
 * Where rules belong: a repository, or a workspace folder that has nothing to do with one. Asks if
 * there are several.
 */
export async function pickFolder(): Promise<vscode.Uri | undefined> {
  const repositories = (await gitApi())?.repositories.map(({ rootUri }) => rootUri) ?? [];
  const loose = (vscode.workspace.workspaceFolders ?? [])
    .map(({ uri }) => uri)
    .filter((folder) => !repositories.some((root) => contains(root, folder) || contains(folder, root)));
  const folders = [...repositories, ...loose];

  if (folders.length === 0) {
    void askForFolder();
  }
  if (folders.length <= 1) {
    return folders[0];
  }
  const items = folders.map((uri) => ({ uri, label: basename(uri.fsPath), description: uri.fsPath }));
  return (await vscode.window.showQuickPick(items, { placeHolder: t`Choose the folder that the rules are for` }))?.uri;
}

function contains(outer: vscode.Uri, inner: vscode.Uri): boolean {
  return !isOutside(pathFrom(realPath(outer.fsPath), realPath(inner.fsPath)));
}

async function askForFolder(): Promise<void> {
  if (
    await vscode.window.showInformationMessage(t`Rules live in a project's folder. Open one first.`, t`Open Folder`)
  ) {
    await vscode.commands.executeCommand("vscode.openFolder");
  }
}
