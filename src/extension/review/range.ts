import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Source } from "../../core/git/change";
import { gitRepositoryAt } from "../git-extension";
import { pickOrType } from "../pick-or-type";

interface RangeItem extends vscode.QuickPickItem {
  range: string;
}

/** By the Git extension's type of ref. */
const REF_ICONS = ["git-branch", "cloud", "tag"];

/** Offers what HEAD adds to each branch and tag, and takes any range that is typed. */
export async function pickRange(root: string): Promise<Source | undefined> {
  const typedItem = (range: string) => ({ label: range, range, description: t`as git diff reads it` });
  const picked = await pickOrType(await offeredRanges(root), typedItem, {
    title: t`Review a Range`,
    placeholder: t`Choose what to compare HEAD with, or type a range such as main..feature`,
  });
  return picked && { kind: "range", range: picked.range };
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
