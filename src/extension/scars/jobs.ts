// What the core threads do for scars. Nothing here may import `vscode`.
import type { Repository } from "../../core/git/repository";
import { scarsIn, type ShownText } from "../../core/live/scar-marks";
import { addScar, addScarToBuffer, type ScarRequest } from "../../core/scars/add";
import { scarsInBuffer } from "../../core/scars/buffer";
import { Catalog } from "../../core/scars/catalog";
import { editScar, resolveScar, reword } from "../../core/scars/change";
import type { ScarComment } from "../../core/scars/find";
import { warmUp } from "../../core/scars/place";
import { removal } from "../../core/scars/rewrite";
import type { Scar } from "../../core/scars/scar";
import { readBytes, sourceOf } from "../../core/scars/source";
import type { TextEdit } from "../../core/scars/span";
import type { Wording } from "../../core/scars/wording";
import { lineNow, type Pointed } from "./point";

export interface RepositoryFile {
  repository: Repository;
  path: string;
}

/** Other words for a scar, or its end. One that is forgotten leaves no history. */
export type ScarChange = Wording | "resolve" | "forget";

const catalogs = new Map<string, Catalog>();

export const scarJobs = {
  listScars({ repository, touched }: { repository: Repository; touched: string[] | "all" }) {
    const catalog = catalogs.get(repository.root) ?? new Catalog(repository);
    catalogs.set(repository.root, catalog);
    return catalog.update(touched);
  },

  async warmUpScars(file: RepositoryFile) {
    await Promise.all([warmUp(file.path, await savedText(file)), import("proper-lockfile"), import("diff")]);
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
  return typeof bytes === "string" ? "" : (await sourceOf(bytes)).text;
}
