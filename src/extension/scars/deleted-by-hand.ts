import * as vscode from "vscode";
import { messageOf } from "../../core/system/error";
import type { Services } from "../services";
import { fileOf } from "./documents";

/** Withdraws a scar whose comment the user deletes in an editor. On disk, that looks like an agent overwriting it. */
export function registerDeletedByHand({
  log,
  repositories,
  scars,
  thread,
}: Pick<Services, "log" | "repositories" | "scars" | "thread">): vscode.Disposable {
  /** For each document with unsaved edits, the ids of the scars that it had before them. */
  const shownBefore = new WeakMap<vscode.TextDocument, string[]>();

  function onChange({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (!document.isDirty && contentChanges.length > 0) {
      shownBefore.delete(document);
    }
    const isFirstEdit = document.isDirty && document.uri.scheme === "file" && !shownBefore.has(document);
    const file = isFirstEdit && fileOf(repositories, document.uri);
    if (file) {
      const ids = scars.inFile(file).flatMap(({ id, comment }) => (comment ? id : []));
      shownBefore.set(document, ids);
    }
  }

  function onSave(document: vscode.TextDocument): void {
    const shown = shownBefore.get(document) ?? [];
    shownBefore.delete(document);
    const file = shown.length > 0 && fileOf(repositories, document.uri);
    if (file) {
      thread.run("withdrawDeleted", { ...file, shown }).catch((error: unknown) => log.error(messageOf(error)));
    }
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(onChange),
    vscode.workspace.onDidSaveTextDocument(onSave),
  );
}
