import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Shown } from "../../core/live/live";
import { printable } from "../../core/system/text";
import { isSameUri, uriOfSide } from "./documents";
import { LIVE_SCHEME } from "./names";
import { timeOf } from "./rows";

/** The workbench's `EditorActivation.PRESERVE`. */
const KEEP_ACTIVE_GROUP = 3;

export function liveTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === LIVE_SCHEME);
}

export function isTabOf({ input }: vscode.Tab, shown: Shown | undefined): boolean {
  return input instanceof vscode.TabInputTextDiff && isSameUri(input.modified, uriOfSide(shown, "after"));
}

/** Shows a diff in place of the last one. Without `focus`, the keyboard and the active editor stay where they are. */
export async function openTab(shown: Shown | undefined, group: vscode.TabGroup, focus: boolean): Promise<void> {
  const diff = [uriOfSide(shown, "before"), uriOfSide(shown, "after"), titleOf(shown)];
  // Given no selection, the editor would go to the first change by itself, a moment later.
  const line = shown?.position.line ?? 1;

  if (focus || group.isActive) {
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    const options = { viewColumn: group.viewColumn, preserveFocus: !focus, preview: true, selection };
    await vscode.commands.executeCommand("vscode.diff", ...diff, options);
  } else {
    // Even with `preserveFocus`, `vscode.diff` activates its group, and Save would miss the file being typed in.
    const selection = { startLineNumber: line, startColumn: 1 };
    const options = { preserveFocus: true, activation: KEEP_ACTIVE_GROUP, selection };
    await vscode.commands.executeCommand("_workbench.diff", ...diff, [group.viewColumn - 1, options]);
  }

  // One that was pinned, or any where previews are off, has not been replaced.
  await vscode.window.tabGroups.close(
    liveTabs().filter((tab) => !tab.isActive && !isTabOf(tab, shown)),
    true,
  );
}

function titleOf(shown: Shown | undefined): string {
  if (!shown) {
    return t`Live Changes`;
  }
  const name = printable(posix.basename(shown.position.file.path));
  const { operation } = shown;
  return operation ? `${name} (${printable(operation.tool)} ${timeOf(operation)})` : t`${name} (Live)`;
}
