import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Repository } from "../../core/git/repository";
import { listBranches } from "../../core/git/status";
import { pickOrType } from "../pick-or-type";

/** Offers the other branches, and takes any revision that is typed. */
export async function pickBase(repository: Repository): Promise<string | undefined> {
  const iconPath = new vscode.ThemeIcon("git-branch");
  const items = (await listBranches(repository)).map((label) => ({ label, iconPath }));
  const picked = await pickOrType<vscode.QuickPickItem>(items, (label) => ({ label }), {
    title: t`Show the Branch's Whole Work`,
    placeholder: t`Choose the branch that this one started from, or type a commit`,
  });
  return picked?.label;
}
