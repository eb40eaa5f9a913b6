import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { sideOf, SIDES, uriOfSide } from "./sides";

/** Holds the editor group that shows the diff, since the editor does not restore such a tab after a reload. */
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
    const column = liveTabs().find(({ isActive }) => isActive)?.group.viewColumn;
    if (column !== state.get(COLUMN)) {
      void state.update(COLUMN, column);
    }
  };
  const { onDidChangeTabs, onDidChangeTabGroups } = vscode.window.tabGroups;
  return vscode.Disposable.from(onDidChangeTabs(remember), onDidChangeTabGroups(remember));
}

/** Shows the diff where it was before a reload, and leaves the keyboard where it is. */
export async function restoreTab(state: vscode.Memento): Promise<void> {
  const viewColumn = state.get<vscode.ViewColumn>(COLUMN);
  if (viewColumn === undefined || liveTabs().length > 0) {
    return;
  }
  const { activeTab, viewColumn: activeColumn } = vscode.window.tabGroups.activeTabGroup;
  await open({ viewColumn, preserveFocus: true });
  // That made the diff's group the active one, so Save would miss the file that is being typed in.
  if (activeColumn !== viewColumn && activeTab?.input instanceof vscode.TabInputText) {
    const options = { viewColumn: activeColumn, preserveFocus: true, preview: activeTab.isPreview };
    await vscode.commands.executeCommand("vscode.open", activeTab.input.uri, options);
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
