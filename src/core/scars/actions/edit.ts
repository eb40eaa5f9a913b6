import { t } from "@vscode/l10n";
import type { Repository } from "../../git/repository";
import { KanzakiError } from "../../system/error";
import { applyEdit } from "../../text/ranges";
import { withSnapshot } from "../answers/snapshots";
import { findScars, type ScarComment } from "../comments/find";
import { fitsDeclaredEncoding } from "../comments/place";
import { rewordingEdit } from "../comments/rewrite";
import { wordsOf, type Wording } from "../comments/wording";
import { updateRecords } from "../files/update-records";
import type { ScarRecord } from "../records";
import { newRecord, scarredFile, type Scar } from "../scar";
import { appendRecord } from "./add";
import { cannotEncode, loadOpenScars, replacementsOf, type FileWithScars, type ScarKey } from "./load-open";

/** Changes a scar's kind or text. Editing a scar that is not the user's makes it the user's own. */
export async function editScar(repository: Repository, key: ScarKey, wording: Wording): Promise<void> {
  const [{ source, scars }] = (await loadOpenScars(repository, [key])) as [FileWithScars];
  const [{ id, path, comment, origin }] = scars as [Scar];
  let words = wordsOf(wording);
  const change = comment && (await reword(path, source.text, comment, wording));
  const files = replacementsOf(repository, path, source, change ? [change.edit] : []);
  let adopted: ScarRecord | undefined;
  if (change) {
    const { edit, reworded } = change;
    words = { kind: reworded.kind, text: reworded.text };
    const file = await scarredFile(repository, path, applyEdit(source.text, edit));
    const record = { ...newRecord(file, reworded.target, words, reworded), id };
    adopted = origin === "commit" ? await withSnapshot(repository, record, file, reworded.target) : undefined;
  }

  const update = (records: ScarRecord[]) =>
    adopted
      ? appendRecord(
          records.filter((record) => record.id !== id),
          adopted,
        )
      : records.map((record) =>
          record.id === id ? { ...record, ...words, author: undefined, isDelivered: undefined } : record,
        );
  await updateRecords(repository, update, files);
}

/** Returns the edit that rewords a comment, and the comment after it. Throws if the file cannot take the new text. */
export async function reword(path: string, text: string, comment: ScarComment, wording: Wording) {
  if (!fitsDeclaredEncoding(text, wordsOf(wording))) {
    throw cannotEncode(path);
  }
  const edit = rewordingEdit(path, text, comment, wording);
  const reworded = (await findScars(path, applyEdit(text, edit))).find(({ start }) => start === comment.start);
  if (!reworded) {
    throw new KanzakiError("bad-input", t`That text would not stay one comment in ${path}. Word it differently.`);
  }
  return { edit, reworded };
}
