// The edit log as the stream shows it. Watch `logFolder`, and call `listOperations` when it changes.
import { setImmediate } from "node:timers/promises";
import { t } from "@vscode/l10n";
import { editIds, readEdit, type Edit } from "../../edit-log/log";
import type { Checkout } from "../../git/checkout";
import { declaredEncoding } from "../../git/content/encoding";
import type { Entry } from "../../git/entry";
import { ABSENT, bytesOf, type OnDisk } from "../../storage/disk";
import { describeFile, type ChangedFile } from "../changes/file";
import { noteOn } from "../wording";
import { describeChange } from "./describe-change";

/** One row of the stream. Its texts come from an agent and its files, so show them as plain text. */
export interface Operation extends Pick<Edit, "time" | "agent" | "tool" | "path"> {
  id: string;
  added: number;
  removed: number;
  description: string;
}

/** Oldest first. Pass the last list as `known`, and only the new operations are read. */
export async function listOperations(checkout: Checkout, known: Operation[] = []): Promise<Operation[]> {
  const byId = new Map(known.map((operation) => [operation.id, operation]));
  const operations: Operation[] = [];
  for (const id of editIds(checkout.gitDir)) {
    const operation = byId.get(id) ?? (await readOperation(checkout, id));
    operations.push(...(operation ? [operation] : []));
  }
  return operations;
}

/**
 * The operation's own before, after and hunks, in the form that the live view shows. One whose content was not kept
 * has no lines, and its description says why. Undefined once it has been pruned.
 */
export async function openOperation(checkout: Checkout, id: string): Promise<ChangedFile | undefined> {
  const edit = readEdit(checkout.gitDir, id);
  return edit && changedFileOf(checkout, edit);
}

async function readOperation(checkout: Checkout, id: string): Promise<Operation | undefined> {
  // Give the host a turn to draw, since a full log takes a while to read.
  await setImmediate();
  const edit = readEdit(checkout.gitDir, id);
  const file = edit && (await changedFileOf(checkout, edit));
  if (!file) {
    return undefined;
  }
  const { time, agent, tool, path } = edit;
  const description = whyNotKept(edit) ?? noteOn(file) ?? describeChange(file);
  return { id, time, agent, tool, path, added: file.added, removed: file.removed, description };
}

export async function changedFileOf(checkout: Checkout, edit: Edit): Promise<ChangedFile | undefined> {
  const { path, before, after, time } = edit;
  const entry: Entry = {
    path,
    status: "present",
    kind: "file",
    onDisk: after !== "absent",
    original: before === "absent" ? undefined : { mode: "100644", blob: String(time) },
  };
  if (whyNotKept(edit)) {
    return describeFile({ entry, before: undefined, disk: { kind: "unreadable", sizeAndTime: String(time) } });
  }
  const disk: OnDisk = typeof after === "string" ? ABSENT : { kind: "file", bytes: after, mode: 0o644 };
  const old = typeof before === "string" ? Buffer.alloc(0) : before;
  const encoding = await declaredEncoding(checkout, path, old, bytesOf(disk));
  return describeFile({ entry, before: old, disk, encoding });
}

function whyNotKept({ before, after }: Edit): string | undefined {
  if (before === "secret" || after === "secret") {
    return t`This file holds a secret, so its content was not kept.`;
  }
  if (before === "oversized" || after === "oversized") {
    return t`This file is too large, so its content was not kept.`;
  }
  return before === "unknown" ? t`No hook ran before this edit, so its diff is unknown.` : undefined;
}
