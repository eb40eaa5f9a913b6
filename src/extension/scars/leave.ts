import { basename } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Wording } from "../../core/scars/wording";
import { plainText } from "../plain-text";
import type { Services } from "../services";
import { undoable } from "./change";
import { editBuffer, fileOf, reload, unsavedDocument } from "./documents";
import type { RepositoryFile } from "./jobs";
import { scarsLeft } from "./left";

/** Leaves a scar on a line of any document that shows a file. The file may change while `word` asks the user. */
export async function leaveScar(
  services: Services,
  document: vscode.TextDocument,
  line: number,
  word: () => Wording | Promise<Wording | undefined>,
): Promise<void> {
  const { repositories, scars } = services;
  const pointed = { text: document.getText(), line, isCell: document.uri.scheme === "vscode-notebook-cell" };
  const file = await requireFile(services, document);
  const wording = await word();
  if (!wording) {
    return;
  }

  const buffer = unsavedDocument(repositories, file);
  const unsaved = buffer?.getText();
  const { scar, edit } = await scars.thread.run("leaveScar", { ...file, pointed, wording, unsaved });
  if (buffer && unsaved !== undefined && edit) {
    await editBuffer(buffer, unsaved, edit);
    void offerSave(buffer);
  } else if (scar.comment) {
    await reload(file);
  }
  if (document.uri.scheme !== "file" || !scar.comment) {
    const place = plainText(`${basename(file.path)}:${scar.line}`);
    const message = scar.comment ? t`The scar is at ${place}.` : t`The scar is kept beside the file, for ${place}.`;
    vscode.window.setStatusBarMessage(`$(comment) ${message}`, 5000);
  }

  const { root } = file.repository;
  scarsLeft.fire({ root, ...undoable(services, file.repository, scar) });
  scars.touch(root, [file.path]);
  await scars.settle(root);
}

async function requireFile({ repositories }: Services, { uri }: vscode.TextDocument): Promise<RepositoryFile> {
  // The key may be what activated the extension, or the repository may be new.
  const file = fileOf(repositories, uri) ?? (await repositories.all().then(() => fileOf(repositories, uri)));
  if (!file) {
    throw new Error(t`A scar needs a saved file in a git repository. Save it in one, or open its repository's folder.`);
  }
  return file;
}

async function offerSave(document: vscode.TextDocument): Promise<void> {
  const name = basename(document.uri.fsPath);
  const message = plainText(t`${name} has unsaved edits, so the agent sees the scar once you save it.`);
  if (await vscode.window.showInformationMessage(message, t`Save`)) {
    await document.save();
  }
}
