import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { TextEdit } from "../../core/scars/span";
import { pathFrom, realPath } from "../../core/system/files";
import type { Repositories } from "../repositories";
import { uriOf } from "../uris";
import { LIVE_SCHEME } from "../watch/names";
import type { RepositoryFile } from "./jobs";

/** The file that a document shows. The older side of a diff, or a notebook's cell, has a scheme of its own. */
export function fileOf(repositories: Repositories, uri: vscode.Uri): RepositoryFile | undefined {
  const file = uri.scheme === "file" ? uri : vscode.Uri.file(pathNamedBy(uri));
  const root = ["untitled", LIVE_SCHEME].includes(uri.scheme) ? undefined : repositories.rootOf(file);
  const repository = root === undefined ? undefined : repositories.repositoryAt(root);
  return repository && { repository, path: pathFrom(repository.root, realPath(file.fsPath)) };
}

/** Git sometimes adds a suffix to the path, and keeps the real one in the query. */
function pathNamedBy({ scheme, path, query }: vscode.Uri): string {
  return scheme === "git" && query.startsWith("{") ? (JSON.parse(query) as { path: string }).path : path;
}

/** The file's document, when it has edits that are not on disk. */
export function unsavedDocument(repositories: Repositories, { repository, path }: RepositoryFile) {
  return vscode.workspace.textDocuments.find(({ uri, isDirty }) => {
    const file = isDirty && uri.scheme === "file" ? fileOf(repositories, uri) : undefined;
    return file?.path === path && file.repository.root === repository.root;
  });
}

/** Applies an edit that was worked out for `text`. */
export async function editBuffer(document: vscode.TextDocument, text: string, change: TextEdit): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  const range = new vscode.Range(document.positionAt(change.start), document.positionAt(change.end));
  edit.replace(document.uri, range, change.text);
  if (document.getText() !== text || !(await vscode.workspace.applyEdit(edit))) {
    throw new Error(t`The file changed in the meantime, so it was left as it is. Try again.`);
  }
}

/**
 * Shows what was just written, ahead of the editor's own watcher. Revert is the only way to ask for that, and it
 * acts on whatever is active when it arrives, so it is sent only while there is no unsaved work to lose.
 */
export async function reload({ repository, path }: RepositoryFile): Promise<void> {
  const isActive = vscode.window.activeTextEditor?.document.uri.toString() === uriOf(repository.root, path).toString();
  const editors = [...vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs), ...vscode.workspace.textDocuments];
  if (isActive && !editors.some(({ isDirty }) => isDirty)) {
    await vscode.commands.executeCommand("workbench.action.files.revert");
  }
}
