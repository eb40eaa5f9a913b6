import { existsSync } from "node:fs";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { conventionFilesIn } from "../../core/draft/sources/formats";
import { describeFiles } from "../../core/draft/wording";
import { findCheckout } from "../../core/git/checkout";
import { initRules, RULES_PATH, STARTERS, type StarterName } from "../../core/rules";
import { realPath } from "../../core/system/files";
import { plainText } from "../plain-text";
import { listFiles } from "../rules/list-files";
import { pickFolder } from "./pick-folder";

/** Each in its own language, whatever the editor's is. */
const LANGUAGE_NAMES = { en: "English", ja: "日本語" };

/** Opens a folder's rules, after drafting them or writing a starter set if it has none. */
export async function createRules(given: vscode.Uri | undefined): Promise<void> {
  const folder = given ?? (await pickFolder());
  if (!folder) {
    return;
  }
  const rules = vscode.Uri.joinPath(folder, RULES_PATH);
  if (!existsSync(rules.fsPath)) {
    const root = realPath(folder.fsPath);
    const paths = await listFiles(folder);
    const start = await pickStart(
      vscode.workspace.isTrusted && findCheckout(root) ? conventionFilesIn(paths).map(({ path }) => path) : [],
    );
    if (start === "draft") {
      await vscode.commands.executeCommand("kanzaki.draftRules", folder);
    }
    if (!start || start === "draft") {
      return;
    }
    initRules(root, start, paths);
  }
  await vscode.window.showTextDocument(rules, { preview: false });
}

async function pickStart(conventions: string[]): Promise<StarterName | "draft" | undefined> {
  const isOwn = (name: StarterName) => Number(vscode.env.language.startsWith(STARTERS[name].language));
  const items = (Object.keys(STARTERS) as StarterName[])
    .sort((a, b) => isOwn(b) - isOwn(a))
    .map((name) => {
      const { title, summary, language } = STARTERS[name];
      return { name, label: title(), description: LANGUAGE_NAMES[language], detail: summary() };
    });
  const draft = {
    name: "draft",
    label: t`This project's conventions`,
    description: t`Needs a model`,
    detail: plainText(t`Draft rules from ${describeFiles(conventions)}`),
  } as const;
  const choices = conventions.length > 0 ? [draft, ...items] : items;
  const placeHolder = t`Choose the rules to start from. You can edit them afterwards.`;
  return (await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true }))?.name;
}
