import type { Checkout } from "../../git/checkout";
import { compareLines, isChanged, type DiffLine } from "../../text/compare-lines";
import { lineFollower } from "../../text/follow-line";
import { lineChangesIn, linesBetween } from "../../text/line-changes";
import { followAnchor } from "../anchor";
import { codeOf } from "../code";
import { readText } from "../files/text-file";
import { readRecords, type ScarRecord } from "../records";
import { scarredFile, type ScarredFile } from "../scar";
import { fateOfRejected } from "./rejected-change";
import { readSnapshot } from "./snapshots";

/** A resolved scar, checked against its file as that is now. */
export interface Answer extends Pick<ScarRecord, "id" | "path" | "kind" | "text" | "quote" | "answer" | "resolvedAt"> {
  /** Where its place is now. */
  line: number;
  /** Absent for a secret file, and where no snapshot was kept. */
  change?: ChangeAtScar;
  /** A reject whose lines are still as they were. */
  isUnreverted: boolean;
  /** The scars that this one is a reply to, oldest first. */
  earlier?: Pick<ScarRecord, "kind" | "text" | "answer">[];
}

export interface ChangeAtScar {
  /** The diff around the scar's line, since the scar was left. It has that line even if nothing changed. */
  lines: DiffLine[];
  /** The changed lines of the file that `lines` leaves out. */
  others: number;
  /** The scar's line in `codeThenAndNow().now`, which has no scars' comments. */
  lineInCode: number;
}

/** A change this close to the scar's line counts as one at its place. */
const NEAR_LINES = 5;
const CONTEXT_LINES = 2;
const MAX_DIFF_LINES = 200;

export async function checkAnswers(checkout: Checkout, records: ScarRecord[]): Promise<Answer[]> {
  const files = new Map<string, ScarredFile>();
  const answers: Answer[] = [];
  for (const record of records) {
    const file = files.get(record.path) ?? (await readFile(checkout, record.path));
    files.set(record.path, file);
    answers.push(await checkAnswer(checkout, record, file));
  }
  return answers;
}

/** The file's code when the scar was left, and now. */
export async function codeThenAndNow(checkout: Checkout, id: string) {
  const record = readRecords(checkout.gitDir).find((it) => it.id === id);
  const then = readSnapshot(checkout, record?.snapshot?.code);
  return record && then && { then, now: codeOf(await readFile(checkout, record.path)) };
}

async function readFile(checkout: Checkout, path: string): Promise<ScarredFile> {
  return scarredFile(checkout, path, await readText(checkout, path));
}

async function checkAnswer(checkout: Checkout, record: ScarRecord, file: ScarredFile): Promise<Answer> {
  const { id, path, kind, text, quote, answer, resolvedAt, anchor, snapshot } = record;
  const facts = { id, path, kind, text, quote, answer, resolvedAt };
  const then = readSnapshot(checkout, snapshot?.code);
  const now = codeOf(file);
  const isUnreverted = (await fateOfRejected(checkout, record, now)) === "unchanged";
  // A binary file has no lines, so it may have changed.
  if (!snapshot || !then || then.length + now.length === 0) {
    return { ...facts, line: followAnchor(anchor, file.lines), isUnreverted };
  }

  const lineInCode = (await lineFollower(then, now))(snapshot.line).line;
  return {
    ...facts,
    line: file.comments.reduce(
      (line, it) => (it.isAlone && it.line <= line ? line + it.lastLine - it.line + 1 : line),
      lineInCode,
    ),
    change: file.isSecret ? undefined : { ...changeAt(await compareLines(then, now), snapshot.line), lineInCode },
    isUnreverted,
  };
}

function changeAt(diff: DiffLine[], line: number): Omit<ChangeAtScar, "lineInCode"> {
  const pointed = { start: line, count: 1 };
  const changed = lineChangesIn(diff).map(({ before }) => before);
  const near = [pointed, ...changed.filter((range) => linesBetween(range, pointed) < NEAR_LINES)];
  const first = Math.min(...near.map(({ start }) => start)) - CONTEXT_LINES;
  const end = Math.max(...near.map(({ start, count }) => start + count)) + CONTEXT_LINES;

  let next = 1;
  const lines = diff
    .filter(({ kind }) => {
      const old = kind === "added" ? next : next++;
      return old >= first && old < end;
    })
    .slice(0, MAX_DIFF_LINES);
  return { lines, others: diff.filter(isChanged).length - lines.filter(isChanged).length };
}
