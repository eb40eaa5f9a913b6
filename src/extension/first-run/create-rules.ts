import { existsSync } from "node:fs";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { initRules, RULES_PATH, STARTERS, type StarterName } from "../../core/rules";
import { realPath } from "../../core/system/files";
import { pickFolder } from "./pick-folder";

/** Each in its own language, whatever the editor's is. */
const LANGUAGE_NAMES = { en: "English", ja: "日本語" };

/** Opens a folder's rules, after writing a starter set if it has none. */
export async function createRules(given: vscode.Uri | undefined): Promise<void> {
  const folder = given ?? (await pickFolder());
  if (!folder) {
    return;
  }
  const rules = vscode.Uri.joinPath(folder, RULES_PATH);
  if (!existsSync(rules.fsPath)) {
    const starter = await pickStarter();
    if (!starter) {
      return;
    }
    initRules(realPath(folder.fsPath), starter);
  }
  await vscode.window.showTextDocument(rules, { preview: false });
}

async function pickStarter(): Promise<StarterName | undefined> {
  const isOwn = (name: StarterName) => Number(vscode.env.language.startsWith(STARTERS[name].language));
  const items = (Object.keys(STARTERS) as StarterName[])
    .sort((a, b) => isOwn(b) - isOwn(a))
    .map((name) => {
      const { title, summary, language } = STARTERS[name];
      return { name, label: title(), description: LANGUAGE_NAMES[language], detail: summary() };
    });
  const placeHolder = t`Choose the rules to start from. You can edit them afterwards.`;
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.name;
}
