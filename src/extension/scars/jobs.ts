// What the core thread does for scars. Nothing here may import `vscode`.
import type { Repository } from "../../core/git/repository";
import { scarsIn, type ShownText } from "../../core/live/scar-marks";
import { addScar, addScarToBuffer, type ScarRequest } from "../../core/scars/add";
import { scarsInBuffer } from "../../core/scars/buffer";
import { Catalog } from "../../core/scars/catalog";
import { editScar, resolveScar, reword } from "../../core/scars/change";
import type { ScarComment } from "../../core/scars/find";
import { removal } from "../../core/scars/rewrite";
import type { Scar } from "../../core/scars/scar";
import { readBytes, sourceOf } from "../../core/scars/source";
import type { Wording } from "../../core/scars/wording";
import type { TextEdit } from "../../core/text/ranges";
import { lineNow, type Pointed } from "./line-now";

export interface RepositoryFile {
  repository: Repository;
  path: string;
}

/** A new wording, or a removal. "resolve" keeps the scar in the history, and "forget" does not. */
export type ScarChange = Wording | "resolve" | "forget";

const catalogs = new Map<string, Catalog>();

export const scarJobs = {
  listScars({ repository, changedPaths }: { repository: Repository; changedPaths: string[] | "all" }) {
    const catalog = catalogs.get(repository.root) ?? new Catalog(repository);
    catalogs.set(repository.root, catalog);
    return catalog.update(changedPaths);
  },

  /** With `unsaved`, the caller applies the edit to the buffer that holds that text. */
  async leaveScar(
    input: RepositoryFile & { pointed: Pointed; wording: Wording; unsaved: string | undefined },
  ): Promise<{ scar: Scar; edit?: TextEdit }> {
    const { repository, path, pointed, wording, unsaved } = input;
    const text = unsaved ?? (await savedText(input));
    const request = { ...wording, path, line: await lineNow(pointed, text) };
    return unsaved === undefined
      ? { scar: await addScar(repository, request, text) }
      : addScarToBuffer(repository, request, text);
  },

  addScar: (input: { repository: Repository; request: ScarRequest; seenText: string | undefined }) =>
    addScar(input.repository, input.request, input.seenText),

  scarsInDiff: ({ repository, file }: { repository: Repository; file: ShownText }) =>
    scarsIn(repository, { position: { file } }),

  scarsInBuffer: ({ repository, path, text, known }: RepositoryFile & { text: string; known: Scar[] }) =>
    scarsInBuffer(repository, path, text, known),

  changeScar: ({ repository, id, path, change }: RepositoryFile & { id: string; change: ScarChange }) =>
    typeof change === "string"
      ? resolveScar(repository, { id, path }, { forget: change === "forget" })
      : editScar(repository, { id, path }, change),

  async editForScar(input: { path: string; text: string; comment: ScarComment; change: ScarChange }) {
    const { path, text, comment, change } = input;
    return typeof change === "string" ? removal(text, comment) : (await reword(path, text, comment, change)).edit;
  },
};

async function savedText({ repository, path }: RepositoryFile): Promise<string> {
  const bytes = readBytes(repository.root, path);
  return typeof bytes === "string" ? "" : (await sourceOf(repository, path, bytes)).text;
}
