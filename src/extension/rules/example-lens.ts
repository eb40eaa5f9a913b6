import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Trial } from "../../core/review/examples";
import { NO_RULES } from "../../core/rules/checklist";
import { examplesIn } from "../../core/rules/examples";
import type { ParsedRule } from "../../core/rules/parse";
import { toRules } from "../../core/rules/rule";
import { pathFrom, realPath } from "../../core/system/files";
import { registerCommands, warn } from "../command";
import { setupToAsk } from "../model/ready";
import type { Services } from "../services";
import { whileWaiting } from "../waiting";
import type { RulesFiles } from "./rules-files";

/** Above each rule that has examples: tests it as it stands in the editor, and shows how it last did. */
export function registerExampleLens(files: RulesFiles, services: Services): vscode.Disposable {
  const changes = new vscode.EventEmitter<void>();
  const outcomes = new WeakMap<vscode.TextDocument, Map<string, Trial[]>>();

  function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    return files.read(document).parsed.rules.flatMap((rule) => {
      const { length } = examplesIn(rule.detail).examples;
      const title = titleOf(length, outcomes.get(document)?.get(keyOf(rule)));
      const command = { title, command: "kanzaki.testRule", arguments: [document, rule] };
      return length > 0 ? new vscode.CodeLens(document.lineAt(rule.line - 1).range, command) : [];
    });
  }

  async function test(document: vscode.TextDocument, rule: ParsedRule): Promise<void> {
    const { parsed, paths = [] } = files.read(document);
    const root =
      services.repositories.rootOf(document.uri) ?? realPath(vscode.Uri.joinPath(document.uri, "../..").fsPath);
    const setup = await (rule.forbid ? services.reviewer.setup(root) : setupToAsk(services, root));
    if (!setup) {
      return;
    }
    const path = pathFrom(setup.project.root, realPath(document.uri.fsPath));
    const where = { path, folder: posix.join(path, "../..").replace(/^\.$/, "") };
    const known = paths.map((it) => posix.join(where.folder, it));
    const checklist = {
      ...NO_RULES,
      rules: toRules({ ...parsed, rules: [rule] }, where, known),
      files: [{ ...parsed, ...where }],
    };

    const { describeTrial, testExamples } = await import("../../core/review/examples");
    const tested = await whileWaiting(t`Testing the rule…`, (signal) => testExamples(checklist, { ...setup, signal }));
    if (tested) {
      outcomes.set(document, new Map(outcomes.get(document)).set(keyOf(rule), tested.trials));
      changes.fire();
      tested.trials.filter(({ outcome }) => outcome !== "right").forEach((trial) => warn(describeTrial(trial)));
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

/** An outcome holds until the rule or an example is edited. */
function keyOf({ text, detail, scope, forbid, when, heading }: ParsedRule): string {
  return JSON.stringify([text, detail, scope, forbid?.literal, when?.literal, heading?.text]);
}

function titleOf(examples: number, trials: Trial[] | undefined): string {
  if (!trials) {
    return `$(beaker)\u00a0${examples === 1 ? t`Test on 1 example` : t`Test on ${examples} examples`}`;
  }
  const right = trials.filter(({ outcome }) => outcome === "right").length;
  return `$(${right === examples ? "pass" : "error"})\u00a0${t`${right} of ${examples} judged rightly`}`;
}
