import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { FileFix } from "../../core/fix/fix-all";
import { LineIndex } from "../../core/text/lines";
import { applyEdit } from "../../core/text/ranges";
import { warn } from "../command";

const SCHEME = "kanzaki-fix";

export interface Proposal extends FileFix {
  uri: vscode.Uri;
}

/** Shows proposed fixes beside their files, in one tab, until they are applied or closed. */
export class FixPreview implements vscode.Disposable {
  private proposals: Proposal[] = [];
  private count = 0;
  private hint: vscode.Disposable | undefined;
  private readonly disposables = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => {
        const proposal = this.proposals.find(({ uri }) => uri.path === path);
        return proposal ? applyEdit(proposal.text, ...proposal.edits) : "";
      },
    }),
    vscode.window.tabGroups.onDidChangeTabs(followActiveTab),
    vscode.window.tabGroups.onDidChangeTabGroups(followActiveTab),
  );

  async show(proposals: Proposal[], cost: string): Promise<void> {
    await this.close();
    const current = await stillCurrent(proposals);
    const [first] = (this.proposals = current);
    if (!first) {
      return;
    }

    // The editor caches content by URI, so each preview needs new ones.
    const query = String(++this.count);
    const fixed = (uri: vscode.Uri) => uri.with({ scheme: SCHEME, query });
    if (current.length === 1) {
      const title = t`${posix.basename(first.uri.path)} (Proposed Fix)`;
      const options = { preview: false, selection: startOf(first) };
      await vscode.commands.executeCommand("vscode.diff", first.uri, fixed(first.uri), title, options);
    } else {
      const sides = current.map(({ uri }) => [uri, uri, fixed(uri)]);
      await vscode.commands.executeCommand("vscode.changes", t`Proposed Fixes`, sides);
    }
    this.hint = vscode.window.setStatusBarMessage(
      `${t`Apply the fix with ${"$(check)"} above the diff, or close the diff.`} ${cost}`,
      15_000,
    );
  }

  /** One edit, so one Undo takes it back. Saving is left to the user. */
  async apply(): Promise<void> {
    const { proposals } = this;
    const isOnShow = previewTabs().length > 0;
    await this.close();
    if (proposals.length === 0 || !isOnShow) {
      throw new Error(t`No fix is waiting. Ask for one on a finding.`);
    }

    const current = await stillCurrent(proposals);
    const edit = new vscode.WorkspaceEdit();
    for (const { document, edits } of current) {
      for (const { start, end, text } of edits) {
        edit.replace(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
      }
    }
    if (!(await vscode.workspace.applyEdit(edit))) {
      throw new Error(t`The editor could not apply the fix. Check that the file can be edited.`);
    }
    if (current[0]) {
      await vscode.window.showTextDocument(current[0].uri, { selection: startOf(current[0]) });
    }
  }

  async close(): Promise<void> {
    this.proposals = [];
    this.hint?.dispose();
    await vscode.window.tabGroups.close(previewTabs());
  }

  dispose(): void {
    this.disposables.dispose();
  }
}

/** The stable API has no class for the tab of a diff of several files, so that one is known by its title. */
function isPreview({ input, label }: vscode.Tab): boolean {
  return input instanceof vscode.TabInputTextDiff
    ? input.modified.scheme === SCHEME
    : !(input instanceof vscode.TabInputText) && label.startsWith(t`Proposed Fixes`);
}

function previewTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(isPreview);
}

let isPreviewActive = false;

/** Shows the buttons on the preview's tab, and keeps the next file that is opened from taking that tab. */
function followActiveTab(): void {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  const isActive = activeTab !== undefined && isPreview(activeTab);
  if (isActive && activeTab.isPreview) {
    void vscode.commands.executeCommand("workbench.action.keepEditor");
  }
  if (isActive !== isPreviewActive) {
    void vscode.commands.executeCommand("setContext", "kanzaki.inFixPreview", (isPreviewActive = isActive));
  }
}

function startOf({ text, edits }: Proposal): vscode.Range {
  const line = new LineIndex(text).lineOf(edits.at(-1)?.start ?? 0) - 1;
  return new vscode.Range(line, 0, line, 0);
}

/** Leaves out the files that were edited or deleted since their fixes were asked for, and says so. */
async function stillCurrent(proposals: Proposal[]) {
  const documents = await Promise.all(
    proposals.map(({ uri }) => vscode.workspace.openTextDocument(uri).then(undefined, () => undefined)),
  );
  const current = proposals.flatMap((proposal, index) => {
    const document = documents[index];
    return document?.getText() === proposal.text ? { ...proposal, document } : [];
  });
  const dropped = proposals.map(({ path }) => path).filter((path) => !current.some((it) => it.path === path));
  if (dropped.length > 0) {
    warn(t`The fix of ${dropped.join(", ")} was dropped, because the text was edited meanwhile. Ask for it again.`);
  }
  return current;
}
