import { posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Shown } from "../../core/live/live";
import { printable } from "../../core/system/text";
import { sideOf, uriOfSide } from "./documents";
import { LIVE_SCHEME } from "./names";
import { timeOf } from "./rows";

const PATIENCE_MS = 3000;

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
 * Opening with `preserveFocus` would activate the group, so that Save missed the file being typed in. So the new
 * diff opens behind the old one, which then closes, and hands on the focus if it has it.
 */
export async function openTab(shown: Shown | undefined, group: vscode.TabGroup, focus: boolean): Promise<void> {
  const sides = [uriOfSide(shown, "before"), uriOfSide(shown, "after")];
  const options = { viewColumn: group.viewColumn, preview: false, background: !focus, preserveFocus: !focus };
  await Promise.all([
    // With the texts loaded, the moment in which no diff takes keys is short.
    ...sides.map((uri) => vscode.workspace.openTextDocument(uri)),
    vscode.commands.executeCommand("vscode.diff", ...sides, titleOf(shown), options),
  ]);
  const keepsAway = !focus && !(group.isActive && (await isFocusInDiff()));
  await vscode.window.tabGroups.close(
    liveTabs().filter((tab) => !isTabOf(tab, shown)),
    keepsAway,
  );
  await drawn(shown);
}

/** The API does not say where the focus is. This command changes nothing, and answers only for a diff that has it. */
async function isFocusInDiff(): Promise<boolean> {
  const answer = vscode.commands.executeCommand("diffEditor.switchSide", { dryRun: true });
  return answer.then(Boolean, () => false);
}

/** Until then the focus is nowhere, and the next change of file could not tell whose it is. */
async function drawn(shown: Shown | undefined): Promise<void> {
  const isVisible = () => vscode.window.visibleTextEditors.some(({ document }) => sideOf(document.uri, shown));
  for (const deadline = Date.now() + PATIENCE_MS; !isVisible() && Date.now() < deadline;) {
    await sleep(5);
  }
}

function titleOf(shown: Shown | undefined): string {
  if (!shown) {
    return t`Live Changes`;
  }
  const name = printable(posix.basename(shown.position.file.path));
  const { operation } = shown;
  return operation ? `${name} (${printable(operation.tool)} ${timeOf(operation)})` : t`${name} (Live)`;
}
