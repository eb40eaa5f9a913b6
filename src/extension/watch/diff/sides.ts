import * as vscode from "vscode";
import { LIVE_SCHEME } from "../../uris";

export const SIDES = ["before", "after"] as const;
export type Side = (typeof SIDES)[number];

/**
 * Every file is shown in the same two documents. Opening a diff for each file would drop the keys that are pressed
 * meanwhile, and would take the focus from another editor group.
 */
export function uriOfSide(side: Side): vscode.Uri {
  return vscode.Uri.from({ scheme: LIVE_SCHEME, path: `/${side}` });
}

export function sideOf(uri: vscode.Uri): Side | undefined {
  return SIDES.find((side) => uri.toString() === uriOfSide(side).toString());
}

export function documentOf(side: Side): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => sideOf(uri) === side);
}

export function editorsOf(side: Side): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(({ document }) => sideOf(document.uri) === side);
}
