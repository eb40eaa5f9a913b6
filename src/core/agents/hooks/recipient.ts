import type { Scar } from "../../scars/scar";
import { encodingOf, splitLines } from "../../system/text";
import { bytesOf, readDisk } from "../../watch/disk";
import { MAX_SHOWN_BYTES } from "../../watch/load";
import { followLine } from "../log/line-now";
import { readEdits, type Edit } from "../log/log";
import { fileOf } from "../log/operations";
import { isPresent, type Session } from "./session";

/** Leaves out what is not the user's word, and scars on lines that another agent wrote, while that one is there. */
export async function scarsFor(session: Session, scars: Scar[]): Promise<Scar[]> {
  const fromUser = scars.filter(({ origin }) => origin === "user");
  const edits = fromUser.length > 0 ? readEdits(session.gitDir) : [];
  const isRival = (id: string | undefined) => id !== undefined && id !== session.id && isPresent({ ...session, id });

  const own: Scar[] = [];
  for (const scar of fromUser) {
    const history = edits.filter(({ path }) => path === scar.path);
    if (!history.some((edit) => isRival(edit.session)) || !isRival(await authorOf(session.root, scar, history))) {
      own.push(scar);
    }
  }
  return own;
}

/** The session of the latest edit that wrote the line, or deleted lines just above it. `history` is newest first. */
async function authorOf(root: string, scar: Scar, history: Edit[]): Promise<string | undefined> {
  const bytes = bytesOf(readDisk(root, scar.path, MAX_SHOWN_BYTES));
  const now = splitLines((await encodingOf(bytes)).decode(bytes));
  let deleter: string | undefined;
  for (const edit of history) {
    const file = await fileOf(edit);
    if (file?.kind !== "text" || now.length === 0) {
      return edit.session;
    }
    const { line, isGone } = await followLine(now, scar.line, splitLines(file.after));
    const spans = isGone ? [] : file.hunks.map(({ after }) => after);
    if (spans.some(({ start, count }) => start <= line && line < start + count)) {
      return edit.session;
    }
    deleter ??= spans.some(({ start }) => start === line) ? edit.session : undefined;
  }
  return deleter;
}
