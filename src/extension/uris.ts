import { resolve } from "node:path";
import * as vscode from "vscode";
import type { Rule } from "../core/rules";
import { isOutside, pathFrom, realPath } from "../core/system/files";
import { memoize } from "../core/system/memoize";

/** The scheme of the live diff's documents. It is in package.json too. */
export const LIVE_SCHEME = "kanzaki-live";

const realFolder = memoize((folder: vscode.WorkspaceFolder) => realPath(folder.uri.fsPath));

/** Core uses real paths. If a folder was opened through a link, the editor needs the path through that link. */
export function uriOf(root: string, path: string): vscode.Uri {
  const absolute = resolve(root, path);
  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    const inside = pathFrom(realFolder(folder), absolute);
    if (folder.uri.scheme === "file" && !isOutside(inside)) {
      return vscode.Uri.joinPath(folder.uri, inside);
    }
  }
  return vscode.Uri.file(absolute);
}

export function linkToRule(root: string, { path, line }: Rule): vscode.Uri {
  return uriOf(root, path).with({ fragment: `L${line}` });
}

export function openAt(uri: vscode.Uri, line: number, column = 1): vscode.Command {
  const selection = new vscode.Range(line - 1, column - 1, line - 1, column - 1);
  return { title: "", command: "vscode.open", arguments: [uri, { selection }] };
}
