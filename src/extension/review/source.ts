import { basename } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Source } from "../../core/git/change";
import { gitRepositoryAt } from "../git-extension";
import { plainText } from "../plain-text";
import { STAGED } from "../results";
import { pickRange } from "./range";

interface SourceItem extends vscode.QuickPickItem {
  source: Source | "range";
}

/** Asks where to look for bugs. The staged change comes first, if there is one. */
export async function pickSource(root: string, file: vscode.Uri | undefined): Promise<Source | undefined> {
  const hasStaged = Boolean((await gitRepositoryAt(root))?.state.indexChanges.length);
  const uncommitted: SourceItem[] = [
    { label: t`Staged Changes`, source: STAGED },
    { label: t`Working Tree`, description: t`everything that is not committed`, source: { kind: "working-tree" } },
  ];
  const currentFile: SourceItem | undefined = file && {
    label: t`Current File`,
    description: plainText(basename(file.fsPath)),
    source: { kind: "files", paths: [file.fsPath] },
  };
  const items: SourceItem[] = [
    ...(hasStaged ? uncommitted : uncommitted.toReversed()),
    { label: t`A Range…`, description: t`a branch or some commits`, source: "range" },
    ...(currentFile ? [currentFile] : []),
    { label: t`All Files`, source: { kind: "all" } },
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: t`Look for Bugs`,
    placeHolder: t`Choose where to look`,
  });
  return picked?.source === "range" ? pickRange(root) : picked?.source;
}
