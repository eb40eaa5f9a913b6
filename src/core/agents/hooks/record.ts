// No payload has a file's exact bytes, so they are read from disk just before the tool runs, and just after.
import { readFileSync, renameSync, rmSync, statSync, truncateSync } from "node:fs";
import { capture } from "../log/capture";
import { appendEdit, decodeEdit, encodeEdit, logFolder, readEdits, type Content, type Edit } from "../log/log";
import { writeDisposable } from "../../storage/write";
import { unlessMissing } from "../../system/files";
import { claim, nameFor } from "./marks";
import type { HookEvent } from "./event";
import { markPath, type Session } from "./session";

export async function noteBefore(session: Session, event: HookEvent, paths: string[]): Promise<void> {
  for (const path of paths) {
    const edit = editOf(event, path, await capture(session, path), "unknown");
    const mark = callMark(session, event, path);
    // Where calls have no id, the same edit made again has the same mark.
    rmSync(`${mark}.reported`, { force: true });
    writeDisposable(`${mark}.before`, encodeEdit(edit));
  }
}

/** True for one of the hooks that an event starts, which need not be the one that records it. */
export function claimReport(session: Session, event: HookEvent, path: string): boolean {
  return claim(`${callMark(session, event, path)}.reported`);
}

/** Returns the edits, leaving out those that another hook has recorded for the same event. */
export async function recordEdits(session: Session, event: HookEvent, paths: string[]): Promise<Edit[]> {
  const edits: Edit[] = [];
  for (const path of paths) {
    const before = takeBefore(session, callMark(session, event, path));
    if (before !== undefined) {
      const after = await capture(session, path);
      // What was in a file before its key was pasted in may be secret too, and the reverse.
      const isSecret = before === "secret" || after === "secret";
      const hide = (content: Content) => (isSecret && content !== "absent" ? "secret" : content);
      const edit = editOf(event, path, hide(before), hide(after));
      if (!isUnchanged(before, after)) {
        appendEdit(session.gitDir, edit);
      }
      edits.push(edit);
    }
  }
  return edits;
}

/** Only one process can rename the note, or make the mark where there is no note. The others get nothing. */
function takeBefore({ gitDir }: Session, mark: string): Content | undefined {
  const isTaken = unlessMissing(() => {
    renameSync(`${mark}.before`, mark);
    return true;
  });
  if (!isTaken) {
    return claim(mark) ? "unknown" : undefined;
  }
  const note = decodeEdit(readFileSync(mark));
  const mayOverlap = (statSync(logFolder(gitDir), { throwIfNoEntry: false })?.mtimeMs ?? 0) >= statSync(mark).mtimeMs;
  truncateSync(mark);
  // Where two calls edit a file at once, what the first one recorded is not recorded again.
  const overlapping =
    note && mayOverlap ? readEdits(gitDir, note.time + 1).find(({ path }) => path === note.path) : undefined;
  return overlapping?.after ?? note?.before ?? "unknown";
}

function callMark(session: Session, { call }: HookEvent, path: string): string {
  return markPath(session, "call", nameFor(`${call} ${path}`));
}

function editOf({ agent, session, tool }: HookEvent, path: string, before: Content, after: Content): Edit {
  return { time: Date.now(), agent, session, tool, path, before, after };
}

function isUnchanged(before: Content, after: Content): boolean {
  return Buffer.isBuffer(before) && Buffer.isBuffer(after)
    ? before.equals(after)
    : before === "absent" && after === "absent";
}
