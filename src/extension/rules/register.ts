import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { RulesServices } from "./language";

/** Starts the editor's support for rules files when the first one is opened. Until then the parser is not loaded. */
export function registerRulesLanguage(services: RulesServices): vscode.Disposable {
  const { repositories } = services;
  let language: Promise<vscode.Disposable> | undefined;
  let customFiles = "";

  function update(opened: readonly vscode.TextDocument[]): void {
    const custom = repositories.customRulesFiles();
    const selector = selectorFor(custom);
    // A provider's selector is fixed, so the providers are registered again when KANZAKI_RULES_PATH changes.
    const isDue = language ? custom.join() !== customFiles : opened.some((it) => vscode.languages.match(selector, it));
    if (isDue) {
      customFiles = custom.join();
      language = Promise.all([import("./language"), stop()]).then(([it]) => it.startLanguage(selector, services));
    }
  }

  const stop = () => language?.then((started): unknown => started.dispose());

  update(vscode.workspace.textDocuments);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument((document) => update([document])),
    repositories.onDidChange(() => update(vscode.workspace.textDocuments)),
    { dispose: stop },
  );
}

/** Not the `git:` side of a diff, or Problems would list each error twice. */
function selectorFor(custom: vscode.Uri[]): vscode.DocumentSelector {
  const patterns = custom.map(({ fsPath }) => new vscode.RelativePattern(dirname(fsPath), basename(fsPath)));
  return ["**/.kanzaki/rules.md", ...patterns].map((pattern) => ({ scheme: "file", pattern }));
}
