import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { sideOf, SIDES, uriOfSide } from "./sides";

/** Opens the diff or brings it to the front, with the keyboard in it. */
export async function focusTab(line: number): Promise<void> {
  const [tab] = liveTabs();
  const options: vscode.TextDocumentShowOptions = {
    viewColumn: tab?.group.viewColumn,
    preview: false,
    // Without a selection, a new diff moves the cursor to its first change.
    selection: tab ? undefined : new vscode.Range(line - 1, 0, line - 1, 0),
  };
  await vscode.commands.executeCommand("vscode.diff", ...SIDES.map(uriOfSide), t`Live Changes`, options);
}

export async function closeTabs(): Promise<void> {
  await vscode.window.tabGroups.close(liveTabs());
}

export function isTabActive(): boolean {
  return liveTabs().some((tab) => tab.isActive && tab.group.isActive);
}

function liveTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputTextDiff && sideOf(input.modified));
}
