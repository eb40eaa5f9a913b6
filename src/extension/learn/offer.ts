// Shows each proposal as a diff, and asks whether to make it.
import { resolve } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Repository } from "../../core/git/repository";
import { offerProposals, type Answer, type Offer, type UnsavedFile } from "../../core/learn/offer";
import type { FileChange, Proposal } from "../../core/learn/proposal";
import { realPath } from "../../core/system/files";
import { LineIndex } from "../../core/text/lines";
import { editBetween } from "../../core/text/ranges";
import { warn } from "../command";
import { plainLabel, plainText } from "../plain-text";
import { uriOf } from "../uris";

type Row = vscode.QuickPickItem & { answer?: Answer };

const SCHEME = "kanzaki-learn";

/** The editor caches content by URI, so each diff needs a new one. */
let versions = 0;

export async function offer(repository: Repository, proposals: Proposal[]): Promise<void> {
  const { root } = repository;
  const written: FileChange[] = [];
  await offerProposals(repository, proposals, {
    ask(offered) {
      const step = t`Proposal ${offered.number} of ${offered.total}`;
      return whileShown(root, step, offered.changes, () => ask(step, offered));
    },
    onWritten: (changes) => written.push(...changes),
    onSkipped: warn,
    unsavedFile: (path) => unsavedFile(root, path),
  });
  await showWritten(root, written);
}

export async function showWritten(root: string, written: FileChange[]): Promise<void> {
  const [first] = written;
  if (first === undefined) {
    return;
  }
  const line = new LineIndex(first.before).lineOf(editBetween(first.before, first.after).start) - 1;
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.window.showTextDocument(uriOf(root, first.path), { preview: false, selection });

  const paths = [...new Set(written.map(({ path }) => path))];
  const unsaved = paths.filter((path) => unsavedFile(root, path));
  const message =
    unsaved.length > 0
      ? t`Edited ${paths.join(", ")}. Save ${unsaved.join(", ")} for it to take effect.`
      : t`Wrote ${paths.join(", ")}.`;
  void vscode.window.showInformationMessage(plainText(message));
}

/** The edit joins the user's own, and one Undo takes it back. Saving is left to the user. */
export function unsavedFile(root: string, path: string): UnsavedFile | undefined {
  const file = realPath(resolve(root, path));
  const document = vscode.workspace.textDocuments.find(
    ({ isDirty, uri }) => isDirty && uri.scheme === "file" && realPath(uri.fsPath) === file,
  );
  return (
    document && {
      text: document.getText(),
      async write({ before, after }) {
        const { start, end, text } = editBetween(before, after);
        const edit = new vscode.WorkspaceEdit();
        edit.replace(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
        if (document.getText() !== before || !(await vscode.workspace.applyEdit(edit))) {
          throw new Error(t`The editor could not edit ${path}. Check that it can be edited, and try again.`);
        }
      },
    }
  );
}

export async function whileShown<Result>(
  root: string,
  title: string,
  changes: FileChange[],
  work: () => Promise<Result>,
) {
  const texts = new Map<string, string>();
  const uriFor = (path: string, text: string) => {
    const uri = uriOf(root, path).with({ scheme: SCHEME, query: String(++versions) });
    texts.set(uri.query, text.replace(/^\uFEFF/, ""));
    return uri;
  };
  const provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => texts.get(query),
  });
  const sides = changes.map(({ path, before, after }) => [
    uriOf(root, path),
    uriFor(path, before),
    uriFor(path, after),
  ]);
  try {
    await vscode.commands.executeCommand("vscode.changes", title, sides);
    return await work();
  } finally {
    // A tab of several diffs has no input type of its own in the API.
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(tabs.filter(({ label }) => label.startsWith(title)));
    provider.dispose();
  }
}

/** The picker stays open while the user scrolls the diff. Each warning is a row, which answers nothing. */
async function ask(step: string, offered: Offer): Promise<Answer | undefined> {
  const { proposal, warnings, isUnwanted } = offered;
  const detail = plainLabel(proposal.notes.join(" · "));
  const accept: Row = { answer: "accept", label: `$(check) ${t`Accept`}`, detail };
  const later: Row = { answer: "later", label: `$(history) ${t`Not Now`}` };
  const rows: Row[] = [
    // Enter alone does not accept what was refused.
    ...(isUnwanted ? [later, accept] : [accept, later]),
    { answer: "refuse", label: `$(close) ${t`Refuse`}`, description: t`These complaints are not brought up again` },
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    ...warnings.map((warning) => ({ label: `$(warning) ${plainLabel(warning)}` })),
  ];
  const options = { title: plainText(proposal.title), placeHolder: step, ignoreFocusOut: true };
  const chosen = await vscode.window.showQuickPick(rows, options);
  return chosen && (chosen.answer ?? ask(step, offered));
}
