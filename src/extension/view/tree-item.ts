import * as vscode from "vscode";
import { isBuiltIn } from "../../core/report/wording";
import type { Finding } from "../../core/review/result";
import type { Rule } from "../../core/rules";
import { groupBy } from "../../core/system/group-by";
import { printable } from "../../core/text/printable";
import type { FindingKind } from "../findings/placed";

/** VS Code takes in all the rows of a list at once, which would block the extension host for thousands. */
const ROWS_IN_ONE_PAGE = 200;

export interface Row {
  /** Identifies it among its siblings, if its label can change. */
  key?: string;
  label: string;
  description?: string;
  /** More for the tooltip. */
  detail?: string;
  icon?: [icon: string, color?: string];
  command?: vscode.Command;
  children?: Row[];
  /** In place of `children`, where there may be many. It is called when the row is opened. */
  makeChildren?: () => Row[];
  open?: boolean;
  /** Chooses its menu in package.json. */
  kind?: "review" | "unreviewed" | "rule" | FindingKind | "dismissed";
  rule?: Rule;
  finding?: Finding;
}

/** A row with its id in the tree. The commands of its menu receive this. */
export interface TreeNode extends Row {
  id: string;
  root: string;
}

export function group<Item>(label: string, icon: string, items: Item[], rowOf: (item: Item) => Row): Row[] {
  const children = paged(items, rowOf);
  return items.length > 0 ? [{ label, description: String(items.length), icon: [icon], children }] : [];
}

/** A row for each item, or for each page of a long list. */
export function paged<Item>(items: Item[], rowOf: (item: Item) => Row): Row[] {
  if (items.length <= ROWS_IN_ONE_PAGE) {
    return items.map(rowOf);
  }
  let count = 0;
  return [...groupBy(items, () => Math.floor(count++ / ROWS_IN_ONE_PAGE))].map(([index, page]) => ({
    label: `${index * ROWS_IN_ONE_PAGE + 1}–${index * ROWS_IN_ONE_PAGE + page.length}`,
    description: [page[0], page.at(-1)].map((item) => item && rowOf(item).label).join(" … "),
    makeChildren: () => page.map(rowOf),
  }));
}

export function childrenOf({ children = [], makeChildren }: Row): Row[] {
  return makeChildren?.() ?? children;
}

/** Stable ids keep the selection and the expanded rows across refreshes. */
export function nodesOf(rows: Row[], { id, root }: Pick<TreeNode, "id" | "root">): TreeNode[] {
  const counts = new Map<string, number>();
  return rows.map((row) => {
    const key = row.key ?? row.label;
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return { ...row, root, id: `${id}/${key}#${count}` };
  });
}

/** Every part is plain text, never Markdown, because much of it comes from a model. */
export function treeItemOf(node: TreeNode) {
  const { id, label, description, detail, icon, command, children, open, kind, rule = node.finding?.rule } = node;
  const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(
    printable(label),
    !children?.length && !node.makeChildren ? None : open ? Expanded : Collapsed,
  );
  const texts = [label, description, ...(detail?.split("\n") ?? [])].flatMap((it) => (it ? printable(it) : []));

  item.id = id;
  item.description = description && printable(description);
  item.tooltip = texts.join("\n");
  item.accessibilityInformation = { label: texts.slice(0, description ? 2 : 1).join(", ") };
  item.iconPath = icon && new vscode.ThemeIcon(icon[0], icon[1] ? new vscode.ThemeColor(icon[1]) : undefined);
  item.command = command;
  // "defect" adds Make This a Rule to the menu, and "builtIn" takes Go to Rule out of it.
  const marks = [node.finding?.defect && "defect", rule && isBuiltIn(rule) && "builtIn"];
  item.contextValue = kind && [kind, ...marks].filter(Boolean).join(".");
  return item;
}
