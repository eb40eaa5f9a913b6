// No payload has a file's exact bytes, so they are read from disk just before the tool runs, and just after.
import { readFileSync, renameSync, statSync, truncateSync } from "node:fs";
import { capture } from "../../edit-log/capture";
import { appendEdit, decodeEdit, encodeEdit, logFolder, readEdits, type Content, type Edit } from "../../edit-log/log";
import { writeDisposable } from "../../storage/write";
import { removeIfPresent, unlessMissing } from "../../system/files";
import type { HookEvent } from "./event";
import { markOnce, fileNameFor } from "./marks";
import { markPath, type Session } from "./session";

export async function captureBefore(session: Session, event: HookEvent, paths: string[]): Promise<void> {
  for (const path of paths) {
    const edit = editOf(event, path, await capture(session, path), "unknown");
    const mark = callMark(session, event, path);
    // Where calls have no id, the same edit made again has the same mark.
    removeIfPresent(`${mark}.reported`);
    writeDisposable(`${mark}.before`, encodeEdit(edit));
  }
}

/** One event can start several hooks. This is true in only one of them, which reports the scars. */
export function markReported(session: Session, event: HookEvent, path: string): boolean {
  return markOnce(`${callMark(session, event, path)}.reported`);
}

/** Leaves out the edits that another hook has recorded for the same event. */
export async function recordEdits(session: Session, event: HookEvent, paths: string[]): Promise<undefined> {
  for (const path of paths) {
    const before = takeBefore(session, callMark(session, event, path));
    if (before !== undefined) {
      const after = await capture(session, path);
      // If either version holds a secret, store neither.
      const isSecret = before === "secret" || after === "secret";
      const hide = (content: Content) => (isSecret && content !== "absent" ? "secret" : content);
      const edit = editOf(event, path, hide(before), hide(after));
      if (!isUnchanged(before, after)) {
        appendEdit(session.gitDir, edit);
      }
    }
  }
}

/** Takes what `captureBefore` saved. Only one hook can rename that file or create the mark; the others get nothing. */
function takeBefore({ gitDir }: Session, mark: string): Content | undefined {
  const isTaken = unlessMissing(() => {
    renameSync(`${mark}.before`, mark);
    return true;
  });
  if (!isTaken) {
    return markOnce(mark) ? "unknown" : undefined;
  }
  const note = decodeEdit(readFileSync(mark));
  const mayOverlap = (statSync(logFolder(gitDir), { throwIfNoEntry: false })?.mtimeMs ?? 0) >= statSync(mark).mtimeMs;
  truncateSync(mark);
  // If another call edited the file meanwhile, start from its result, so that its edit is not logged twice.
  const overlapping =
    note && mayOverlap ? readEdits(gitDir, note.time + 1).find(({ path }) => path === note.path) : undefined;
  return overlapping?.after ?? note?.before ?? "unknown";
}

function callMark(session: Session, { callId }: HookEvent, path: string): string {
  return markPath(session, "call", fileNameFor(`${callId} ${path}`));
}

function editOf({ agent, session, tool }: HookEvent, path: string, before: Content, after: Content): Edit {
  return { time: Date.now(), agent, session, tool, path, before, after };
}

function isUnchanged(before: Content, after: Content): boolean {
  return Buffer.isBuffer(before) && Buffer.isBuffer(after)
    ? before.equals(after)
    : before === "absent" && after === "absent";
}
