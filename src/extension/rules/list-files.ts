import * as vscode from "vscode";
import { listPaths } from "../../core/git/list";
import { openProject } from "../../core/git/repository";
import { pathFrom, realPath } from "../../core/system/files";
import { editorGit } from "../git-extension";

/** The files in the folder that a rules file governs, from that folder. */
export async function listFiles(folder: vscode.Uri): Promise<string[]> {
  // A repository's configuration can make git run a program, so Restricted Mode has the editor's search alone.
  const inGit = vscode.workspace.isTrusted ? await listWithGit(folder.fsPath).catch(() => undefined) : undefined;
  return (inGit ?? (await listWithEditor(folder))).sort();
}

async function listWithGit(folder: string): Promise<string[] | undefined> {
  const { root, repository } = await openProject(folder, await editorGit());
  const prefix = pathFrom(root, realPath(folder)).replace(/(?<=.)$/, "/");
  const paths = repository && (await listPaths(repository, "both"));
  return paths?.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
}

async function listWithEditor(folder: vscode.Uri): Promise<string[]> {
  const uris = await vscode.workspace.findFiles(new vscode.RelativePattern(folder, "**"), "**/{.git,node_modules}/**");
  return uris.map((uri) => pathFrom(folder.fsPath, uri.fsPath));
}
