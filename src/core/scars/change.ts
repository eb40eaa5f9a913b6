import { t } from "@vscode/l10n";
import type { Repository } from "../git/repository";
import { KanzakiError } from "../system/error";
import { withRoomFor } from "./add";
import { anchorLines } from "./anchor";
import { findScars, type ScarComment } from "./find";
import { survey } from "./list";
import { fitsDeclaredEncoding } from "./place";
import type { ScarRecord } from "./records";
import { removal, rewording } from "./rewrite";
import { newRecord, resolved, type Scar } from "./scar";
import { isWritable, replaceBytes, type Source } from "./source";
import { applyEdit, type TextEdit } from "./span";
import { updateRecords } from "./store";
import { withinLimit, wordsOf, type Wording } from "./wording";

type ScarKey = Pick<Scar, "id" | "path">;

export interface Resolution {
  /** The agent's reply, kept in the history. */
  answer?: string;
  /** Leaves no history. This undoes an add. */
  forget?: boolean;
}

/** Takes the scar's comment out of the file as it stands now, wherever it has moved to. */
export async function resolveScar(repository: Repository, key: ScarKey, { answer, forget }: Resolution = {}) {
  const reply = withinLimit(answer?.trim() ?? "") || undefined;
  const { scar, source } = await reopen(repository, key);
  const write = prepareWrite(repository, scar.path, source, scar.comment && removal(source.text, scar.comment));
  // The history names the line as it is numbered once the comment is gone.
  const { comment } = scar;
  const rise = comment?.isAlone && comment.line < scar.line ? comment.lastLine - comment.line + 1 : 0;
  const close = (record: ScarRecord) =>
    resolved({ ...record, anchor: { ...record.anchor, line: scar.line - rise } }, reply);

  await updateRecords(repository.gitDir, (records) => {
    write();
    return records.flatMap((record) => (record.id !== scar.id ? record : forget ? [] : close(record)));
  });
}

/** Gives a scar other words. One that came with a commit becomes the user's own by that. */
export async function editScar(repository: Repository, key: ScarKey, wording: Wording): Promise<void> {
  const { scar, source } = await reopen(repository, key);
  const { id, path, comment } = scar;
  let words = wordsOf(wording);
  const change = comment && (await reword(path, source.text, comment, wording));
  const write = prepareWrite(repository, path, source, change?.edit);
  let adopted: ScarRecord | undefined;
  if (change) {
    const { edit, reworded } = change;
    words = { kind: reworded.kind, text: reworded.text };
    const lines = anchorLines(path, applyEdit(source.text, edit));
    adopted = { ...newRecord(path, lines, reworded.target, words, reworded), id };
  }

  await updateRecords(repository.gitDir, (records) => {
    const updated =
      adopted && scar.origin === "commit"
        ? withRoomFor(
            records.filter((record) => record.id !== id),
            adopted,
          )
        : records.map((record) => (record.id === id ? { ...record, ...words } : record));
    write();
    return updated;
  });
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

async function reopen(repository: Repository, { id, path }: ScarKey): Promise<{ scar: Scar; source: Source }> {
  const { scars, files } = await survey(repository, [path]);
  const scar = scars.find((it) => it.id === id);
  const source = files[0]?.source;
  if (!scar || !source) {
    throw new KanzakiError("bad-input", t`The scar ${id} is no longer open in ${path}. List the scars again.`);
  }
  return { scar, source };
}

/** Refuses now what can be known now, and returns the write itself. */
function prepareWrite({ root }: Repository, path: string, source: Source, edit: TextEdit | undefined): () => void {
  if (!edit) {
    return () => undefined;
  }
  if (!isWritable(root, path)) {
    throw new KanzakiError("bad-input", t`${path} is read-only or has a hard link. Change the comment by hand.`);
  }
  const edited = source.edited(edit);
  if (!edited) {
    throw cannotEncode(path);
  }
  return () => replaceBytes(root, path, source.bytes, edited);
}

function cannotEncode(path: string): KanzakiError {
  return new KanzakiError(
    "bad-input",
    t`The encoding of ${path} cannot take this change. Keep to ASCII, or change the comment by hand.`,
  );
}
