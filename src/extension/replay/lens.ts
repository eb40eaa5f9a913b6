import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { registerCommands } from "../command";
import type { RulesFiles } from "../rules/rules-files";
import { ReplayReports } from "./reports";
import { runReplay, type ReplayServices } from "./run";

const COMMAND = "kanzaki.replayRules";

/** Above each rule, and above a file of several: reviews recent commits by it. */
export function registerReplayLens(files: RulesFiles, services: ReplayServices): vscode.Disposable {
  const reports = new ReplayReports();

  function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const lines = files.read(document).parsed.rules.map(({ line }) => line);
    const lens = (at: number, title: string, chosen: number[]) =>
      new vscode.CodeLens(document.lineAt(at - 1).range, {
        title: `$(history)\u00a0${title}`,
        tooltip: t`See which recent commits would have been stopped`,
        command: COMMAND,
        arguments: [document, chosen],
      });
    return [
      ...(lines.length > 1 ? [lens(1, t`Replay all ${lines.length} rules on past commits`, lines)] : []),
      ...lines.map((line) => lens(line, t`Replay`, [line])),
    ];
  }

  async function replay(document: vscode.TextDocument, lines: number[]): Promise<void> {
    const done = await runReplay(services, document, files.read(document).parsed, lines);
    await (done && reports.show(done.root, done.replay));
  }

  return vscode.Disposable.from(
    reports,
    registerCommands(services.log, { [COMMAND]: replay }),
    vscode.languages.registerCodeLensProvider(files.selector, { provideCodeLenses }),
  );
}
