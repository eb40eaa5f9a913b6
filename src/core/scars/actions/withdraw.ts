// The user's own edits that close a scar. A listing alone cannot tell them from an agent's.
import type { Repository } from "../../git/repository";
import { linesBetween, type LineRange } from "../../text/line-changes";
import { changeRecords } from "../files/update-records";
import { listScars, scanOneFile } from "../list/list";
import { vanishedRecord, type Scar } from "../scar";
import { resolveScars } from "./resolve";

/** Call it after the user has edited a file. `shown` has the ids of the scars whose comments they had before them. */
export async function withdrawDeleted(repository: Repository, path: string, shown: string[]): Promise<void> {
  if (shown.length === 0) {
    return;
  }
  const erased = (await listScars(repository, [path])).filter(({ id, isErased }) => isErased && shown.includes(id));
  await changeRecords(repository, (record) =>
    erased.some(({ id }) => id === record.id) ? vanishedRecord(record) : record,
  );
}

/** Runs `edit`, in which the user edits the file, and withdraws the scars whose comments they delete. */
export async function withdrawingDeleted(repository: Repository, path: string, edit: () => unknown): Promise<void> {
  const before = await listScars(repository, [path]).catch(() => []);
  await edit();
  const shown = before.filter(({ comment }) => comment).map(({ id }) => id);
  await withdrawDeleted(repository, path, shown);
}

/** Runs `revert`, which reverts these lines for the user, and closes the rejects on them. No range means all lines. */
export async function closingRejects(
  repository: Repository,
  { path, range }: { path: string; range?: LineRange },
  revert: () => Promise<boolean>,
): Promise<boolean> {
  // Damaged records must not prevent a revert. The view reports them.
  const before = await scanOneFile(repository, path).catch(() => undefined);
  const isReverted = await revert();
  const rejects = before?.scars.filter((scar) => scar.kind === "reject" && (!range || isOn(scar, range))) ?? [];
  if (!isReverted || rejects.length === 0) {
    return isReverted;
  }

  const isRejected = ({ id }: { id: string }) => rejects.some((scar) => scar.id === id);
  const after = await scanOneFile(repository, path);
  await resolveScars(repository, after.scars.filter(isRejected));
  const revertedFrom = before?.codeHash === after.codeHash ? undefined : before?.codeHash;
  await changeRecords(repository, (record) =>
    isRejected(record) ? { ...vanishedRecord(record), resolvedBy: undefined, revertedFrom } : record,
  );
  return true;
}

/** A scar on removed lines points at the line below the gap, or above it at the end of a file. */
function isOn({ line, comment }: Scar, range: LineRange): boolean {
  const start = comment?.target === line ? comment.line : line;
  return linesBetween({ start, count: line - start + 1 }, range) < (range.count === 0 ? 1 : 0);
}
