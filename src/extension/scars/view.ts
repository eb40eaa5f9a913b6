import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { hasMarker } from "../../core/scars/marker";
import { Batch } from "../batch";
import type { Services } from "../services";
import { nodesOf, treeItemOf, type TreeNode } from "../view/tree-item";
import { registerAnswers } from "./answers";
import { scarRows, type ScarRow } from "./rows";

export function registerScarsView(
  services: Pick<Services, "commentThreads" | "log" | "repositories" | "scars" | "thread">,
): vscode.Disposable {
  const { log, repositories, scars } = services;
  const changes = new vscode.EventEmitter<undefined>();
  let rows: ScarRow[] = [];

  const view = vscode.window.createTreeView<TreeNode & ScarRow>("kanzaki.scars", {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (node) =>
        Object.assign(treeItemOf(node), { contextValue: node.scarId ? "scar" : node.answerId && "answer" }),
      getChildren: (parent) =>
        (parent ? (parent.children ?? []) : rows).flatMap((row: ScarRow) =>
          nodesOf([row], { id: parent?.id ?? "", root: row.root ?? "" }),
        ),
    },
  });

  async function redraw(): Promise<void> {
    const previous = JSON.stringify(rows);
    rows = await scarRows(services);
    if (JSON.stringify(rows) !== previous) {
      changes.fire(undefined);
    }

    const roots = repositories.withGit();
    const count = roots
      .flatMap((root) => scars.inRepository(root)?.open ?? [])
      .filter(({ origin }) => origin === "user").length;
    const tooltip = count === 1 ? t`1 open scar` : t`${count} open scars`;
    view.badge = count > 0 ? { value: count, tooltip } : undefined;
    const isListed = roots.every((root) => scars.inRepository(root));
    const welcome = roots.length === 0 ? "no-repository" : isListed ? "none" : "listing";
    await vscode.commands.executeCommand("setContext", "kanzaki.scarsWelcome", welcome);
  }

  const redrawing = new Batch(100, redraw, log);
  // Finding the repositories can wait until activation is over.
  setTimeout(() => void repositories.all().then(() => redrawing.add()));
  return vscode.Disposable.from(
    scars.onDidChange(() => redrawing.add()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === "file" && (rows.length > 0 || hasMarker(document.getText()))) {
        redrawing.add();
      }
    }),
    vscode.workspace.onDidCloseTextDocument(() => rows.length > 0 && redrawing.add()),
    registerAnswers(services, () => view.selection[0]),
    redrawing,
    view,
    changes,
  );
}
