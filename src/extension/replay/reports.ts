// Shows a replay as a read-only text, in which each finding links to the code of its commit.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Replay } from "../../core/replay/replay";
import { oneLine, printable } from "../../core/text/printable";
import { reportLines, type ReportLine } from "./report-lines";

const SCHEME = "kanzaki-replay";
const INDENT = "  ";

export class ReplayReports implements vscode.Disposable {
  /** By the query of the document's URI. The editor caches content by URI, so each report needs a new one. */
  private readonly reports = new Map<string, ReportLine[]>();
  private shown = 0;
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) =>
        this.reports.get(query)?.map(textOf).join("\n") ?? t`This report is gone. Replay the rules again.`,
    }),
    vscode.languages.registerDocumentLinkProvider(
      { scheme: SCHEME },
      { provideDocumentLinks: ({ uri }) => this.reports.get(uri.query)?.flatMap(linkOf) },
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.reports.delete(uri.query)),
  );

  async show(root: string, replay: Replay): Promise<void> {
    const query = String(++this.shown);
    this.reports.set(query, reportLines(root, replay));
    const uri = vscode.Uri.from({ scheme: SCHEME, path: t`Replay`, query });
    await vscode.window.showTextDocument(uri, { preview: false, viewColumn: vscode.ViewColumn.Beside });
  }

  dispose(): void {
    this.registrations.dispose();
  }
}

function textOf({ depth, text }: ReportLine): string {
  return INDENT.repeat(depth) + printable(oneLine(text));
}

function linkOf(line: ReportLine, index: number): vscode.DocumentLink[] {
  const range = new vscode.Range(index, INDENT.length * line.depth, index, textOf(line).length);
  return line.target ? [new vscode.DocumentLink(range, line.target)] : [];
}
