import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { sideOf, SIDES, uriOfSide } from "./sides";

/** Holds the diff's editor group while it is the active tab, since the editor does not restore such a tab after a reload. */
const COLUMN = "liveColumn";

/** Brings the diff to the front, with the keyboard in it. */
export async function focusTab(): Promise<void> {
  await open({ viewColumn: liveTabs()[0]?.group.viewColumn });
}

export async function closeTabs(state: vscode.Memento): Promise<void> {
  await Promise.all([state.update(COLUMN, undefined), vscode.window.tabGroups.close(liveTabs())]);
}

export function rememberTab(state: vscode.Memento): vscode.Disposable {
  const remember = () => {
    const column = liveTabs().find(({ isActive, group }) => isActive && group.isActive)?.group.viewColumn;
    if (column !== state.get(COLUMN)) {
      void state.update(COLUMN, column);
    }
  };
  const { onDidChangeTabs, onDidChangeTabGroups } = vscode.window.tabGroups;
  return vscode.Disposable.from(onDidChangeTabs(remember), onDidChangeTabGroups(remember));
}

/** Only an active diff comes back. Opening one makes its group the active one, so Save would miss the user's file. */
export async function restoreTab(state: vscode.Memento): Promise<void> {
  const viewColumn = state.get<vscode.ViewColumn>(COLUMN);
  if (viewColumn !== undefined && liveTabs().length === 0) {
    await open({ viewColumn, preserveFocus: true });
  }
}

async function open(options: vscode.TextDocumentShowOptions): Promise<void> {
  const sides = SIDES.map(uriOfSide);
  await vscode.commands.executeCommand("vscode.diff", ...sides, t`Live Changes`, { ...options, preview: false });
}

function liveTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputTextDiff && sideOf(input.modified));
}
