import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { targetNow } from "../../core/agents/log/line-now";
import type { Live, Shown } from "../../core/live/live";
import type { Wording } from "../../core/scars/wording";
import type { Action } from "../../core/watch/actions";
import { askScarText } from "../scars/ask-text";
import { uriOf } from "../uris";
import { isSameUri } from "./documents";

type Key = (live: Live, shown: Shown | undefined) => unknown;

/** In an empty view there is nothing to point at. */
const pointing =
  (act: (live: Live, shown: Shown) => unknown): Key =>
  (live, shown) =>
    shown && act(live, shown);

export const KEYS: Record<Action, Key> = {
  nextHunk: (live) => live.move("nextHunk"),
  previousHunk: (live) => live.move("previousHunk"),
  nextFile: (live) => live.move("nextFile"),
  previousFile: (live) => live.move("previousFile"),
  follow: (live) => live.follow(),
  ask: pointing((live, shown) => scar(live, shown, { kind: "ask" })),
  reject: pointing((live, shown) => scar(live, shown, { kind: "reject" })),
  comment: pointing(comment),
  revert: pointing(revert),
  edit: pointing(edit),
  toggleSeen: pointing((live, { position }) => live.watch.toggleSeen(position)),
  undo: (live) => live.watch.undo(),
  resetBaseline: (live) => live.watch.resetBaseline(),
  toggleStream: (live) => live.toggleStream(),
  // The palette shows each command with the key that it has now, and offers to change it.
  help: () => vscode.commands.executeCommand("workbench.action.quickOpen", ">Kanzaki Live: "),
};

async function scar(live: Live, shown: Shown, wording: Wording): Promise<void> {
  await live.scar(shown, wording);
}

async function comment(live: Live, shown: Shown): Promise<void> {
  const text = await live.whileStill(() => askScarText());
  if (text !== undefined) {
    await scar(live, shown, { kind: "free", text });
  }
}

async function revert(live: Live, shown: Shown): Promise<void> {
  if (unsavedDocument(live, shown)) {
    throw new Error(
      t`${shown.position.file.path} has unsaved edits, which would bring the hunk back. Save or discard them first.`,
    );
  }
  const options = { modal: true, detail: t`You can undo this in the live view.` };
  await live.revert(shown, async (question) => {
    return (await vscode.window.showWarningMessage(question, options, t`Revert`)) !== undefined;
  });
}

async function edit(live: Live, shown: Shown): Promise<void> {
  const { repository } = live.watch;
  const { path, status } = shown.position.file;
  if (status === "deleted") {
    throw new Error(t`${path} was deleted, so there is no file to open.`);
  }
  const { line } = await targetNow(repository, shown.position, unsavedDocument(live, shown)?.getText());
  const options = { selection: new vscode.Range(line - 1, 0, line - 1, 0) };
  await vscode.commands.executeCommand("vscode.open", uriOf(repository.root, path), options);
}

function unsavedDocument({ watch }: Live, { position }: Shown): vscode.TextDocument | undefined {
  const uri = uriOf(watch.repository.root, position.file.path);
  return vscode.workspace.textDocuments.find((document) => document.isDirty && isSameUri(document.uri, uri));
}
