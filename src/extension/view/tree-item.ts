import * as vscode from "vscode";
import { isBuiltIn } from "../../core/report/wording";
import type { Finding } from "../../core/review/result";
import type { Rule } from "../../core/rules";
import { printable } from "../../core/text/printable";
import type { FindingKind } from "../findings/placed";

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

export function group(label: string, icon: string, children: Row[]): Row[] {
  return children.length > 0 ? [{ label, description: String(children.length), icon: [icon], children }] : [];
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
  const item = new vscode.TreeItem(printable(label), !children?.length ? None : open ? Expanded : Collapsed);
  const texts = [label, description, ...(detail?.split("\n") ?? [])].flatMap((it) => (it ? printable(it) : []));

  item.id = id;
  item.description = description && printable(description);
  item.tooltip = texts.join("\n");
  item.accessibilityInformation = { label: texts.slice(0, description ? 2 : 1).join(", ") };
  item.iconPath = icon && new vscode.ThemeIcon(icon[0], icon[1] ? new vscode.ThemeColor(icon[1]) : undefined);
  item.command = command;
  // The suffix takes Go to Rule out of the menu.
  item.contextValue = kind && rule && isBuiltIn(rule) ? `${kind}.builtIn` : kind;
  return item;
}
