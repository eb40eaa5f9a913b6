import { t } from "@vscode/l10n";
import type { Repository } from "../../core/git/repository";
import type { Scar } from "../../core/scars/scar";
import type { Services } from "../services";
import { editBuffer, reload, unsavedDocument } from "./documents";
import type { RepositoryFile, ScarChange } from "./jobs";

/** Changes a scar on disk, or in the buffer when its file has unsaved edits. */
export async function changeScar(services: Services, file: RepositoryFile, scar: Scar, change: ScarChange) {
  const { repositories, scars } = services;
  const { path, repository } = file;
  const buffer = scar.comment && unsavedDocument(repositories, file);
  if (buffer) {
    const text = buffer.getText();
    const known = [scar, ...scars.inFile(file).filter(({ id }) => id !== scar.id)];
    const inBuffer = await scars.thread.run("scarsInBuffer", { ...file, text, known });
    const comment = inBuffer.find(({ id }) => id === scar.id)?.comment;
    if (!comment) {
      throw new Error(t`That scar is not in the unsaved text of ${path}. Save or revert the file first.`);
    }
    await editBuffer(buffer, text, await scars.thread.run("editForScar", { path, text, comment, change }));
  } else {
    await scars.thread.run("changeScar", { ...file, id: scar.id, change });
    await reload(file);
    scars.touch(repository.root, [path]);
    await scars.settle(repository.root);
  }
}

/** A scar that was just left, as the live view's history takes it. */
export function undoable(services: Services, repository: Repository, scar: Scar) {
  const { path, id } = scar;
  return { path, id, undo: () => changeScar(services, { repository, path }, scar, "forget") };
}
