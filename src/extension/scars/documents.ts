import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { pathFrom, realPath } from "../../core/system/files";
import type { TextEdit } from "../../core/text/ranges";
import type { Repositories } from "../repositories";
import { LIVE_SCHEME } from "../uris";
import type { RepositoryFile } from "./jobs";

/** The file that a document shows. The older side of a diff, or a notebook's cell, has a scheme of its own. */
export function fileOf(repositories: Repositories, uri: vscode.Uri): RepositoryFile | undefined {
  const file = uri.scheme === "file" ? uri : vscode.Uri.file(pathNamedBy(uri));
  const root = ["untitled", LIVE_SCHEME].includes(uri.scheme) ? undefined : repositories.rootOf(file);
  const repository = root === undefined ? undefined : repositories.repositoryAt(root);
  return repository && { repository, path: pathFrom(repository.root, realPath(file.fsPath)) };
}

/** The Git extension may add ".git" to the path of its URIs. The real path is in the query. */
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

/** Applies an edit that was made for `text`. Throws if the document no longer has that text. */
export async function editBuffer(document: vscode.TextDocument, text: string, change: TextEdit): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  const range = new vscode.Range(document.positionAt(change.start), document.positionAt(change.end));
  edit.replace(document.uri, range, change.text);
  if (document.getText() !== text || !(await vscode.workspace.applyEdit(edit))) {
    throw new Error(t`The file changed in the meantime, so it was left as it is. Try again.`);
  }
}
