import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Shown } from "../../core/live/live";
import { printable } from "../../core/system/text";
import { sideOf, uriOfSide } from "./documents";
import { LIVE_SCHEME } from "./names";
import { timeOf } from "./rows";

export function liveTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === LIVE_SCHEME);
}

export function isTabOf({ input }: vscode.Tab, shown: Shown | undefined): boolean {
  return input instanceof vscode.TabInputTextDiff && sideOf(input.modified, shown) === "after";
}

/**
 * Shows a diff in place of the last one. Without `focus`, the keyboard stays where it is, in the diff or elsewhere.
 *
 * `preserveFocus` cannot do that: it drops the focus that the old diff had, and activates the group, so that Save
 * misses the file being typed in. A tab that closes hands on exactly what it had. So the new one opens behind it.
 */
export async function openTab(shown: Shown | undefined, group: vscode.TabGroup, focus: boolean): Promise<void> {
  const sides = [uriOfSide(shown, "before"), uriOfSide(shown, "after")];
  const options = { viewColumn: group.viewColumn, preview: false, background: !focus, preserveFocus: !focus };
  await Promise.all([
    // With the texts loaded, the moment in which no diff takes keys is short.
    ...sides.map((uri) => vscode.workspace.openTextDocument(uri)),
    vscode.commands.executeCommand("vscode.diff", ...sides, titleOf(shown), options),
  ]);
  await vscode.window.tabGroups.close(liveTabs().filter((tab) => !isTabOf(tab, shown)));
}

function titleOf(shown: Shown | undefined): string {
  if (!shown) {
    return t`Live Changes`;
  }
  const name = printable(posix.basename(shown.position.file.path));
  const { operation } = shown;
  return operation ? `${name} (${printable(operation.tool)} ${timeOf(operation)})` : t`${name} (Live)`;
}
