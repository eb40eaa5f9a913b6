import { t } from "@vscode/l10n";
import type { Repository } from "../../core/git/repository";
import type { Scar } from "../../core/scars";
import type { Services } from "../services";
import { editBuffer, unsavedDocument } from "./documents";
import type { RepositoryFile, ScarChange } from "./jobs";

export type ScarServices = Pick<Services, "repositories" | "scars" | "thread">;

/** Changes a scar on disk, or in the buffer when its file has unsaved edits. */
export async function changeScar(services: ScarServices, file: RepositoryFile, scar: Scar, change: ScarChange) {
  const { repositories, scars, thread } = services;
  const { path, repository } = file;
  const buffer = scar.comment && unsavedDocument(repositories, file);
  if (buffer) {
    const text = buffer.getText();
    const known = [scar, ...scars.inFile(file).filter(({ id }) => id !== scar.id)];
    const inBuffer = await thread.run("scarsInBuffer", { ...file, text, known });
    const comment = inBuffer.find(({ id }) => id === scar.id)?.comment;
    if (!comment) {
      throw new Error(t`That scar is not in the unsaved text of ${path}. Save or revert the file first.`);
    }
    await editBuffer(buffer, text, await thread.run("editForScar", { path, text, comment, change }));
  } else {
    await thread.run("changeScar", { ...file, id: scar.id, change });
    scars.invalidate(repository.root, [path]);
    await scars.refresh(repository.root);
  }
}

/** A new scar with a function that removes it, for the live view's undo history. */
export function withUndo(services: ScarServices, repository: Repository, scar: Scar) {
  const { path, id } = scar;
  return { path, id, undo: () => changeScar(services, { repository, path }, scar, "forget") };
}
