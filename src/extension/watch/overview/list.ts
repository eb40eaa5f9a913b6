import * as vscode from "vscode";
import { treeItemOf, type TreeNode } from "../../view/tree-item";

/** The view's id in package.json. */
export const LIVE_VIEW = "kanzaki.live";

export interface LiveRow extends TreeNode {
  /** Chooses the file's icon. */
  resourceUri?: vscode.Uri;
  children?: LiveRow[];
}

type Heading = Pick<vscode.TreeView<LiveRow>, "title" | "description" | "message">;

/** The list beside the diff. It exists from activation on, and is empty while nothing is watched. */
export class LiveList implements vscode.Disposable {
  private rows: LiveRow[] = [];
  private selected: string | undefined;
  private readonly changes = new vscode.EventEmitter<undefined>();
  private readonly view = vscode.window.createTreeView<LiveRow>(LIVE_VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: this.changes.event,
      getTreeItem: (row) => Object.assign(treeItemOf(row), { resourceUri: row.resourceUri }),
      getChildren: (parent) => (parent ? parent.children : this.rows),
      getParent: (row) => this.rows.find(({ children }) => children?.includes(row)),
    },
  });
  private readonly visibility = this.view.onDidChangeVisibility(() => this.reveal());

  setHeading(heading: Heading): void {
    Object.assign(this.view, heading);
  }

  setRows(rows: LiveRow[]): void {
    this.rows = rows;
    this.changes.fire(undefined);
    // The selected row may be among the new ones.
    this.selected = undefined;
  }

  select(id: string | undefined): void {
    if (id !== this.selected) {
      this.selected = id;
      this.reveal();
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.visibility, this.view, this.changes).dispose();
  }

  /** Revealing a row of a hidden view would open it. */
  private reveal(): void {
    const row = this.rows.flatMap((it) => it.children ?? it).find(({ id }) => id === this.selected);
    if (row && this.view.visible) {
      // It fails if the row has gone meanwhile, and then another is selected.
      this.view.reveal(row, { select: true, focus: false }).then(undefined, () => undefined);
    }
  }
}
