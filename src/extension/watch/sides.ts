import * as vscode from "vscode";
import { LIVE_SCHEME } from "./names";

export const SIDES = ["before", "after"] as const;
export type Side = (typeof SIDES)[number];

/** Every file is shown in the same two documents, since a new diff editor takes a quarter of a second to open. */
export function uriOfSide(side: Side): vscode.Uri {
  return vscode.Uri.from({ scheme: LIVE_SCHEME, path: side });
}

export function sideOf({ scheme, path }: vscode.Uri): Side | undefined {
  return SIDES.find((side) => scheme === LIVE_SCHEME && path === side);
}

export function documentOf(side: Side): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => sideOf(uri) === side);
}

export function editorsOf(side: Side): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(({ document }) => sideOf(document.uri) === side);
}
