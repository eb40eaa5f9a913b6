import { t } from "@vscode/l10n";
import type { Repository } from "../git/repository";
import { KanzakiError } from "../system/error";
import { applyEdit } from "../text/ranges";
import { withRoomFor } from "./add";
import { findScars, type ScarComment } from "./find";
import { fitsDeclaredEncoding } from "./place";
import type { ScarRecord } from "./records";
import { cannotEncode, reopen, replacementsOf, type Reopened, type ScarKey } from "./reopen";
import { rewording } from "./rewrite";
import { newRecord, storableFile, type Scar } from "./scar";
import { updateRecords } from "./store";
import { wordsOf, type Wording } from "./wording";

export { resolveScar } from "./resolve";

/** Gives a scar other words. One that came with a commit becomes the user's own by that. */
export async function editScar(repository: Repository, key: ScarKey, wording: Wording): Promise<void> {
  const [{ source, scars }] = (await reopen(repository, [key])) as [Reopened];
  const [{ id, path, comment, origin }] = scars as [Scar];
  let words = wordsOf(wording);
  const change = comment && (await reword(path, source.text, comment, wording));
  const files = replacementsOf(repository, path, source, change ? [change.edit] : []);
  let adopted: ScarRecord | undefined;
  if (change) {
    const { edit, reworded } = change;
    words = { kind: reworded.kind, text: reworded.text };
    const file = await storableFile(repository, path, applyEdit(source.text, edit));
    adopted = { ...newRecord(file, reworded.target, words, reworded), id };
  }

  const update = (records: ScarRecord[]) =>
    adopted && origin === "commit"
      ? withRoomFor(
          records.filter((record) => record.id !== id),
          adopted,
        )
      : records.map((record) => (record.id === id ? { ...record, ...words } : record));
  await updateRecords(repository, update, files);
}

/** The edit that gives a comment other words, if the text can take them, and the comment as it then stands. */
export async function reword(path: string, text: string, comment: ScarComment, wording: Wording) {
  if (!fitsDeclaredEncoding(text, wordsOf(wording))) {
    throw cannotEncode(path);
  }
  const edit = rewording(path, text, comment, wording);
  const reworded = (await findScars(path, applyEdit(text, edit))).find(({ start }) => start === comment.start);
  if (!reworded) {
    throw new KanzakiError("bad-input", t`That text would not stay one comment in ${path}. Word it differently.`);
  }
  return { edit, reworded };
}
