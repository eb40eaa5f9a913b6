// Shows each proposal as a diff, and asks whether to make it.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Repository } from "../../core/git/repository";
import { acceptProposal, changesOf, settleProposal, type FileChange, type Proposal } from "../../core/learn/proposal";
import { plainText } from "../plain-text";
import { uriOf } from "../uris";

const SCHEME = "kanzaki-learn";

/** The editor caches content by URI, so each diff needs a new one. */
let versions = 0;

export async function offer(repository: Repository, proposals: Proposal[]): Promise<void> {
  const { root } = repository;
  const written: FileChange[] = [];
  for (const [index, proposal] of proposals.entries()) {
    const changes = changesOf(root, proposal);
    const step = t`Proposal ${index + 1} of ${proposals.length}`;
    const answer = await whileShown(root, step, changes, () => ask(step, proposal));
    if (answer === undefined) {
      break;
    }
    if (answer === "accept") {
      refuseIfUnsaved(root, changes);
      await acceptProposal(repository, proposal, changes);
      written.push(...changes);
    } else if (answer === "refuse") {
      await settleProposal(repository, proposal);
    }
  }

  const [first] = written;
  if (first !== undefined) {
    const paths = [...new Set(written.map(({ path }) => path))];
    await vscode.window.showTextDocument(uriOf(root, first.path), { preview: false, selection: startOf(first) });
    void vscode.window.showInformationMessage(plainText(t`Wrote ${paths.join(", ")}.`));
  }
}

function startOf({ before, after }: FileChange): vscode.Range {
  const kept = before.split("\n");
  const line = Math.max(
    0,
    after.split("\n").findIndex((text, index) => text !== kept[index]),
  );
  return new vscode.Range(line, 0, line, 0);
}

async function whileShown<Answer>(root: string, title: string, changes: FileChange[], work: () => Promise<Answer>) {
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

/** The picker stays open while the user scrolls the diff. */
async function ask(step: string, { title, notes, edits }: Proposal) {
  // A drafted rule has no complaint behind it, so Refuse is not offered.
  const occurrences = edits.flatMap(({ guideline }) => guideline.answers.flatMap((complaint) => complaint.occurrences));
  const isDraft = occurrences.every(({ source }) => source === "guide");
  const items = [
    { answer: "accept", label: `$(check) ${t`Accept`}`, detail: plainText(notes.join(" · ")) },
    { answer: "later", label: `$(history) ${t`Not Now`}` },
    { answer: "refuse", label: `$(close) ${t`Refuse`}`, description: t`These complaints are not brought up again` },
  ] as const;
  const options = { title: plainText(title), placeHolder: step, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(isDraft ? items.slice(0, -1) : items, options))?.answer;
}

function refuseIfUnsaved(root: string, changes: FileChange[]): void {
  const unsaved = new Set(vscode.workspace.textDocuments.filter((it) => it.isDirty).map(({ uri }) => uri.toString()));
  const path = changes.find((change) => unsaved.has(uriOf(root, change.path).toString()))?.path;
  if (path !== undefined) {
    throw new Error(t`${path} has unsaved edits, so nothing was written. Save it, and try again.`);
  }
}
