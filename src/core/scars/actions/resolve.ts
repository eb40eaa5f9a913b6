import type { Repository } from "../../git/repository";
import { LineIndex } from "../../text/lines";
import type { TextEdit } from "../../text/ranges";
import { lineAfterRemoving } from "../code";
import type { ScarComment } from "../comments/find";
import { removalEdit } from "../comments/rewrite";
import { withinLimit } from "../comments/wording";
import { ChangedMeanwhile, type Replacement } from "../files/replace-bytes";
import { changeRecords, updateRecords } from "../files/update-records";
import type { ScarRecord } from "../records";
import { resolvedRecord, type Scar } from "../scar";
import { loadOpenScars, replacementsOf, type ScarKey } from "./load-open";

export interface Resolution {
  /** The agent's reply, kept in the history. */
  answer?: string;
  /** Leaves no history. This undoes an add. */
  forget?: boolean;
}

/** More files could keep the lock so long that another process takes it for a stale one. */
const FILES_AT_ONCE = 10;
const MAX_RETRIES = 20;

/** Takes the scar's comment out of the file as it stands now, wherever it has moved to. */
export function resolveScar(repository: Repository, key: ScarKey, resolution?: Resolution): Promise<void> {
  return resolveScars(repository, [key], resolution);
}

/** An agent that restores or rewrites a file removes the comments in it. It can still answer those scars. */
export function answerVanished(repository: Repository, ids: string[], answer?: string): Promise<ScarRecord[]> {
  const reply = replyOf(answer);
  return changeRecords(repository, (it) => (it.hasVanished && ids.includes(it.id) ? resolvedRecord(it, reply) : it));
}

export async function resolveScars(repository: Repository, keys: ScarKey[], { answer, forget }: Resolution = {}) {
  const reply = replyOf(answer);
  for (let left = keys, retries = 0; left.length > 0;) {
    const paths = [...new Set(left.map(({ path }) => path))].slice(0, FILES_AT_ONCE);
    const due = left.filter(({ path }) => paths.includes(path));
    const { files, lines } = await planRemovals(repository, due);
    const close = (record: ScarRecord) => {
      const line = lines.get(record.id);
      if (line === undefined) {
        return record;
      }
      return forget ? [] : resolvedRecord({ ...record, anchor: { ...record.anchor, line } }, reply);
    };
    try {
      await updateRecords(repository, (records) => records.flatMap(close), files);
      left = left.filter(({ id }) => !lines.has(id));
    } catch (error) {
      // Agents run commands in parallel. An id is still valid after another process's write, so try again.
      if (!(error instanceof ChangedMeanwhile) || ++retries > MAX_RETRIES) {
        throw error;
      }
    }
  }
}

function replyOf(answer = ""): string | undefined {
  return withinLimit(answer.trim()) || undefined;
}

/** `lines` maps the id of each scar that is removed to the line that it points at after the removal. */
async function planRemovals(repository: Repository, keys: ScarKey[]) {
  const files: Replacement[] = [];
  const lines = new Map<string, number>();
  for (const { path, source, scars } of await loadOpenScars(repository, keys)) {
    const removals = removalsOf(source.text, scars);
    files.push(...replacementsOf(repository, path, source, [...removals.values()]));
    for (const { id, line } of scars.filter(({ comment }) => !comment || removals.has(comment))) {
      lines.set(id, lineAfterRemoving([...removals.keys()], line));
    }
  }
  return { files, lines };
}

/** Works from the bottom up. It stops at a comment that touches the one below it, which waits for the next round. */
function removalsOf(text: string, scars: Scar[]): Map<ScarComment, TextEdit> {
  const lines = new LineIndex(text);
  const removals = new Map<ScarComment, TextEdit>();
  let below = { line: Infinity, start: Infinity };
  for (const comment of scars.flatMap((scar) => scar.comment ?? []).sort((a, b) => b.start - a.start)) {
    const edit = removalEdit(lines, comment);
    if (comment.lastLine >= below.line || edit.end > below.start) {
      break;
    }
    removals.set(comment, edit);
    below = { line: comment.line, start: edit.start };
  }
  return removals;
}
