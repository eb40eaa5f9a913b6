import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { applyEdits, type LineEdit } from "../../core/fix/edits";
import { splitEditorLines } from "../../core/text/lines";

const SCHEME = "kanzaki-fix";

interface Proposal {
  document: vscode.TextDocument;
  /** The text that the edits are for. */
  text: string;
  edits: LineEdit[];
}

/** Shows one proposed fix beside its file, until it is applied or closed. */
export class FixPreview implements vscode.Disposable {
  private proposal: Proposal | undefined;
  private count = 0;
  private hint: vscode.Disposable | undefined;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: () =>
      this.proposal ? applyEdits(splitEditorLines(this.proposal.text), this.proposal.edits).join("\n") : "",
  });

  async show(proposal: Proposal): Promise<void> {
    await this.close();
    refuseIfEdited(proposal);
    this.proposal = proposal;

    const { uri } = proposal.document;
    // The editor caches content by URI, so each preview needs a new one.
    const fixed = uri.with({ scheme: SCHEME, query: String(++this.count) });
    const title = t`${posix.basename(uri.path)} (Proposed Fix)`;
    await vscode.commands.executeCommand("vscode.diff", uri, fixed, title, {
      preview: false,
      selection: startOf(proposal),
    });
    this.hint = vscode.window.setStatusBarMessage(
      t`Apply the fix with ${"$(check)"} above the diff, or close the diff.`,
      8000,
    );
  }

  /** One edit, so one Undo takes it back. Saving is left to the user. */
  async apply(): Promise<void> {
    const { proposal } = this;
    const isOnShow = previewTabs().length > 0;
    await this.close();
    if (!proposal || !isOnShow) {
      throw new Error(t`No fix is waiting. Ask for one on a finding.`);
    }

    const { document } = await vscode.window.showTextDocument(proposal.document.uri, { selection: startOf(proposal) });
    refuseIfEdited({ ...proposal, document });
    const edit = new vscode.WorkspaceEdit();
    edit.set(
      document.uri,
      proposal.edits.map((it) => textEditOf(document, it)),
    );
    if (!(await vscode.workspace.applyEdit(edit))) {
      throw new Error(t`The editor could not apply the fix. Check that the file can be edited.`);
    }
  }

  async close(): Promise<void> {
    this.proposal = undefined;
    this.hint?.dispose();
    await vscode.window.tabGroups.close(previewTabs());
  }

  dispose(): void {
    this.provider.dispose();
  }
}

function previewTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME);
}

function startOf({ edits }: Proposal): vscode.Range {
  const line = edits[0]?.start ?? 0;
  return new vscode.Range(line, 0, line, 0);
}

function refuseIfEdited({ document, text }: Proposal): void {
  if (document.getText() !== text) {
    throw new Error(t`The file was edited after the fix was asked for, so the fix was dropped. Ask for it again.`);
  }
}

/** The editor gives the new lines the file's own line ends. */
function textEditOf(document: vscode.TextDocument, { start, count, lines }: LineEdit): vscode.TextEdit {
  const last = document.lineAt(start + count - 1);
  const end = lines.length > 0 ? last.range.end : last.rangeIncludingLineBreak.end;
  return vscode.TextEdit.replace(new vscode.Range(new vscode.Position(start, 0), end), lines.join("\n"));
}
