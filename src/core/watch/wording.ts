import { t } from "@vscode/l10n";
import { printable } from "../text/printable";
import type { Baseline } from "./baseline/store";
import type { ChangedFile } from "./changes/file";
import type { Position } from "./navigation/position";
import { countUnread, hunksToRead } from "./seen";
import type { WatchState } from "./state";
import { revertsLines } from "./undo/revert";
import type { UndoEntry } from "./undo/store";

export const STATUS_LETTERS = { added: "A", modified: "M", deleted: "D", renamed: "R" } as const;

/** What a file's diff cannot show. Undefined for an ordinary change to a text file. */
export function noteOn({ kind, oldPath, modeChange, status, added, removed }: ChangedFile): string | undefined {
  const withoutLines = status === "modified" ? t`Only its line ends changed.` : t`This file is empty.`;
  const notes = {
    text: added + removed > 0 || modeChange || oldPath ? undefined : withoutLines,
    symlink: t`This is a symbolic link on one side or both. A link is shown as the name of its target.`,
    binary: t`This is a binary file.`,
    oversized: t`This file is too large to show.`,
    lfs: t`This file is kept in Git LFS.`,
    submodule: t`This is a repository of its own.`,
    unreadable: t`This file cannot be read.`,
  };
  const renamed = oldPath && t`Renamed from ${printable(oldPath)}.`;
  return (
    [renamed, notes[kind], modeChange && t`Its mode changed from ${modeChange}.`].filter(Boolean).join(" ") || undefined
  );
}

/** What to ask before a revert. */
export function revertQuestion({ file, hunk }: Position): string {
  const path = printable(file.path);
  if (revertsLines(file)) {
    return t`Revert the hunk at line ${hunk.after.start} of ${path} (+${hunk.after.count} -${hunk.before.count})?`;
  }
  return {
    added: t`Delete the new file ${path}?`,
    deleted: t`Restore the deleted file ${path}?`,
    modified: t`Put all of ${path} back as it is in the baseline?`,
    renamed: t`Move ${path} back to ${printable(file.oldPath ?? "")}?`,
  }[file.status];
}

export function resetQuestion(hidden: string[]): string {
  const path = printable(hidden[0] ?? "");
  return hidden.length === 1
    ? t`Reset the baseline? Unread work in ${path} is committed, and will leave the view.`
    : t`Reset the baseline? Unread work in ${hidden.length} files is committed, and will leave the view.`;
}

export function describeUndone(entry: UndoEntry): string {
  if (entry.kind === "baseline") {
    return t`Undid the reset. The baseline is ${baselineLabel(entry.baseline)} again.`;
  }
  const path = printable(entry.path);
  return entry.kind === "scar" ? t`Undid the scar in ${path}.` : t`Undid the revert in ${path}.`;
}

/** Undefined while none of its hunks is marked. */
export function seenLabel(file: ChangedFile, seen: ReadonlySet<string>): string | undefined {
  const hunks = hunksToRead(file);
  const seenCount = hunks.filter(({ id }) => seen.has(id)).length;
  return seenCount === 0 ? undefined : isSeen(file, seen) ? t`seen` : t`${seenCount} of ${hunks.length} seen`;
}

/** Undefined while there are no changes. */
export function unreadLabel(state: WatchState): string | undefined {
  const unread = countUnread(state);
  return unread > 0 ? t`${unread} unread` : state.files.length > 0 ? t`all seen` : undefined;
}

export function nothingUnread(): string {
  return t`Nothing is unread.`;
}

export function isSeen(file: ChangedFile, seen: ReadonlySet<string>): boolean {
  return hunksToRead(file).every(({ id }) => seen.has(id));
}

export function timeOf({ time }: { time: number }): string {
  return new Date(time).toTimeString().slice(0, "00:00:00".length);
}

export function countsLabel({ added, removed }: { added: number; removed: number }): string {
  return `+${added} -${removed}`;
}

export function totalsLabel({ files, totals }: WatchState): string {
  return files.length === 1 ? t`1 file, ${countsLabel(totals)}` : t`${files.length} files, ${countsLabel(totals)}`;
}

export function baselineLabel({ id, isCommit, base }: Baseline): string {
  const commit = isCommit ? id.slice(0, 7) : t`no commits`;
  return base === undefined ? commit : `${printable(base)} (${commit})`;
}
