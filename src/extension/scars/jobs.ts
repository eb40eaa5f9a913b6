// What the core thread does for scars. Nothing here may import `vscode`.
import type { Repository } from "../../core/git/repository";
import {
  addScar,
  addScarToBuffer,
  scarsInBuffer,
  ScarCatalog,
  editScar,
  reword,
  resolveScar,
  removalEdit,
  readText,
  refuseRepeat,
  reopenScar,
  codeThenAndNow,
  withdrawDeleted,
  type Answer,
  type ScarRequest,
  type ScarComment,
  type Scar,
  type Wording,
} from "../../core/scars";
import type { TextEdit } from "../../core/text/ranges";
import { scarsIn, type ShownText } from "../../core/watch";
import { lineNow, type Pointed } from "./line-now";

export interface RepositoryFile {
  repository: Repository;
  path: string;
}

/** A new wording, or a removal. "resolve" keeps the scar in the history, and "forget" does not. */
export type ScarChange = Wording | "resolve" | "forget";

const catalogs = new Map<string, ScarCatalog>();

export const scarJobs = {
  listScars({ repository, changedPaths }: { repository: Repository; changedPaths: string[] | "all" }) {
    const catalog = catalogs.get(repository.root) ?? new ScarCatalog(repository);
    catalogs.set(repository.root, catalog);
    return catalog.update(changedPaths);
  },

  /** With `unsaved`, the caller applies the edit to the buffer that holds that text. */
  async leaveScar(
    input: RepositoryFile & { pointed: Pointed; wording: Wording; unsaved: string | undefined },
  ): Promise<{ scar: Scar; edit?: TextEdit }> {
    const { repository, path, pointed, wording, unsaved } = input;
    const text = unsaved ?? (await readText(repository, path));
    const request = { ...wording, path, line: await lineNow(pointed, text) };
    await refuseRepeat(repository, request, unsaved);
    return unsaved === undefined
      ? { scar: await addScar(repository, request, text) }
      : addScarToBuffer(repository, request, text);
  },

  async addScar(input: { repository: Repository; request: ScarRequest; seenText: string | undefined }) {
    await refuseRepeat(input.repository, input.request);
    return addScar(input.repository, input.request, input.seenText);
  },

  scarsInDiff: ({ repository, file }: { repository: Repository; file: ShownText }) =>
    scarsIn(repository, { position: { file } }),

  scarsInBuffer: ({ repository, path, text, known }: RepositoryFile & { text: string; known: Scar[] }) =>
    scarsInBuffer(repository, path, text, known),

  changeScar: ({ repository, id, path, change }: RepositoryFile & { id: string; change: ScarChange }) =>
    typeof change === "string"
      ? resolveScar(repository, { id, path }, { forget: change === "forget" })
      : editScar(repository, { id, path }, change),

  reopenScar: (input: { repository: Repository; answer: Answer; reply: string }) =>
    reopenScar(input.repository, input.answer, input.reply),

  codeThenAndNow: ({ repository, id }: { repository: Repository; id: string }) => codeThenAndNow(repository, id),

  withdrawDeleted: ({ repository, path, shown }: RepositoryFile & { shown: string[] }) =>
    withdrawDeleted(repository, path, shown),

  async editForScar(input: { path: string; text: string; comment: ScarComment; change: ScarChange }) {
    const { path, text, comment, change } = input;
    return typeof change === "string" ? removalEdit(text, comment) : (await reword(path, text, comment, change)).edit;
  },
};
