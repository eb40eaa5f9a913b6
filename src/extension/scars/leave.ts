import { basename } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Wording } from "../../core/scars";
import { plainText } from "../plain-text";
import { withUndo, type ScarServices } from "./change";
import { editBuffer, fileOf, unsavedDocument } from "./documents";
import type { RepositoryFile } from "./jobs";

/** Leaves a scar on a line of any document that shows a file. The file may change during `getWording`. */
export async function leaveScar(
  services: ScarServices,
  document: vscode.TextDocument,
  line: number,
  getWording: () => Wording | Promise<Wording | undefined>,
): Promise<void> {
  const { repositories, scars, thread } = services;
  const pointed = { text: document.getText(), line, isCell: document.uri.scheme === "vscode-notebook-cell" };
  const file = await requireFile(services, document);
  const wording = await getWording();
  if (!wording) {
    return;
  }

  const buffer = unsavedDocument(repositories, file);
  const unsaved = buffer?.getText();
  const { scar, edit } = await thread.run("leaveScar", { ...file, pointed, wording, unsaved });
  if (buffer && unsaved !== undefined && edit) {
    await editBuffer(buffer, unsaved, edit);
    void offerSave(buffer);
  }
  if (document.uri.scheme !== "file" || !scar.comment) {
    const place = plainText(`${basename(file.path)}:${scar.line}`);
    const message = scar.comment ? t`The scar is at ${place}.` : t`The scar is kept beside the file, for ${place}.`;
    vscode.window.setStatusBarMessage(`$(comment) ${message}`, 5000);
  }

  const { root } = file.repository;
  scars.announceNew({ root, ...withUndo(services, file.repository, scar) });
  scars.invalidate(root, [file.path]);
  await scars.refresh(root);
}

async function requireFile({ repositories }: ScarServices, { uri }: vscode.TextDocument): Promise<RepositoryFile> {
  // The repository may not be known yet, if it is new or the extension has only just started.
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
