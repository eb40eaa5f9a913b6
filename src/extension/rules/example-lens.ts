import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { examplesIn, identityOf, needsModel, toRules, type Rule } from "../../core/rules";
import { pathFrom, realPath } from "../../core/system/files";
import { registerCommands, warn } from "../command";
import { requireModel } from "../model/require-model";
import type { ModelServices } from "../model/services";
import { withCancellableProgress } from "../progress";
import type { Services } from "../services";
import { lendModel } from "../worker/lend-model";
import type { RulesFiles } from "./rules-files";

export type LensServices = ModelServices & Pick<Services, "log" | "thread">;

/** Above each rule that has examples: tests it as it stands in the editor, and shows the last outcome. */
export function registerExampleLens(files: RulesFiles, services: LensServices): vscode.Disposable {
  const changes = new vscode.EventEmitter<void>();
  // By the rule's identity, so an outcome is shown until the rule or one of its examples is edited.
  const lastFaults = new WeakMap<vscode.TextDocument, Map<string, string[]>>();
  const rulesIn = (document: vscode.TextDocument) => toRules(files.read(document).parsed, { path: "", folder: "" }, []);

  function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    return rulesIn(document).flatMap((rule) => {
      const { length } = examplesIn(rule.detail).examples;
      const title = titleOf(length, lastFaults.get(document)?.get(identityOf(rule)));
      const command = { title, command: "kanzaki.testRule", arguments: [document, rule] };
      return length > 0 ? new vscode.CodeLens(document.lineAt(rule.line - 1).range, command) : [];
    });
  }

  async function test(document: vscode.TextDocument, clicked: Rule): Promise<void> {
    const { repositories, loadSetup, thread } = services;
    const text = document.getText();
    const rule = rulesIn(document).find((it) => identityOf(it) === identityOf(clicked));
    if (!rule) {
      throw new Error(t`That rule was just edited. Test it again.`);
    }
    const folder = repositories.governedBy(document.uri);
    const root = repositories.rootOf(folder) ?? realPath(folder.fsPath);
    const setup = await (needsModel(rule) ? requireModel(services, root, "rules-test") : loadSetup(root));
    if (!setup) {
      return;
    }

    const fromRoot = (uri: vscode.Uri) => pathFrom(setup.project.root, realPath(uri.fsPath));
    const { paths = [] } = files.read(document);
    const written = { text, line: rule.line, path: fromRoot(document.uri), folder: fromRoot(folder), paths };
    const { input, callbacks } = lendModel(setup);
    const faults = await withCancellableProgress(t`Testing the rule…`, (signal, onProgress) =>
      thread.run("testRule", { ...input, written }, { signal, onProgress, ...callbacks }),
    );
    if (faults) {
      lastFaults.set(document, new Map(lastFaults.get(document)).set(identityOf(rule), faults));
      changes.fire();
      faults.forEach((fault) => warn(fault));
    }
  }

  return vscode.Disposable.from(
    changes,
    registerCommands(services.log, { "kanzaki.testRule": test }),
    vscode.languages.registerCodeLensProvider(files.selector, {
      provideCodeLenses,
      onDidChangeCodeLenses: changes.event,
    }),
  );
}

function titleOf(examples: number, faults: string[] | undefined): string {
  if (!faults) {
    return `$(beaker)\u00a0${examples === 1 ? t`Test on 1 example` : t`Test on ${examples} examples`}`;
  }
  const right = examples - faults.length;
  return `$(${right === examples ? "pass" : "error"})\u00a0${t`${right} of ${examples} judged rightly`}`;
}
