import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Source } from "../../core/git/change";
import { gitRepositoryAt } from "../git-extension";

interface RangeItem extends vscode.QuickPickItem {
  range: string;
}

/** By the Git extension's type of ref. */
const REF_ICONS = ["git-branch", "cloud", "tag"];

/** Offers what HEAD adds to each branch and tag, and takes any range that is typed. */
export async function pickRange(root: string): Promise<Source | undefined> {
  const offered = await offeredRanges(root);
  const picker = vscode.window.createQuickPick<RangeItem>();
  picker.title = t`Review a Range`;
  picker.placeholder = t`Choose what to compare HEAD with, or type a range such as main..feature`;
  picker.items = offered;
  picker.onDidChangeValue((value) => {
    const range = value.trim();
    const isOffered = offered.some(({ label }) => label.toLowerCase().includes(range.toLowerCase()));
    picker.items = isOffered ? offered : [{ label: range, range, description: t`as git diff reads it` }];
  });

  const range = await new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.range));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  return range === undefined ? undefined : { kind: "range", range };
}

async function offeredRanges(root: string): Promise<RangeItem[]> {
  const repository = await gitRepositoryAt(root);
  const refs = (await repository?.getRefs({ sort: "committerdate" })) ?? [];
  const sinceRefs = refs.flatMap(({ name, type }) =>
    name && name !== repository?.state.HEAD?.name
      ? { label: name, range: `${name}...HEAD`, iconPath: new vscode.ThemeIcon(REF_ICONS[type] ?? "git-branch") }
      : [],
  );
  const last = { label: t`The last commit`, range: "HEAD~1..HEAD", iconPath: new vscode.ThemeIcon("git-commit") };
  return [...sinceRefs, last].map((item) => ({ ...item, description: item.range }));
}
