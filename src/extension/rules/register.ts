import * as vscode from "vscode";
import type { Services } from "../services";

/** Not the `git:` side of a diff, or Problems would list each error twice. */
const RULES_FILES: vscode.DocumentFilter = { scheme: "file", pattern: "**/.kanzaki/rules.md" };

/** Makes rules files a language, from the moment that one is opened. Until then the parser is not loaded. */
export function registerRulesLanguage(services: Services): vscode.Disposable {
  let language: Promise<vscode.Disposable> | undefined;

  function startFor(document: vscode.TextDocument): void {
    if (vscode.languages.match(RULES_FILES, document)) {
      language ??= import("./language").then(({ startLanguage }) => startLanguage(RULES_FILES, services));
    }
  }

  vscode.workspace.textDocuments.forEach(startFor);
  return vscode.Disposable.from(vscode.workspace.onDidOpenTextDocument(startFor), {
    dispose: () => language?.then((started): unknown => started.dispose()),
  });
}
