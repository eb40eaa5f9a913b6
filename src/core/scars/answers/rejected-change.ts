// What became of the change that a reject points at. It compares HEAD then, the file then, and the file now.
import type { Checkout } from "../../git/checkout";
import { compareLines } from "../../text/compare-lines";
import { lineFollower } from "../../text/follow-line";
import { lineChangesIn, linesBetween, type LineChange, type LineRange } from "../../text/line-changes";
import { holdsMask } from "../../text/mask";
import type { ScarRecord } from "../records";
import { readSnapshot } from "./snapshots";

/** A live view shows this many lines around a change, and a scar can be left on any of them. */
const NEAR_LINES = 3;

/** Undefined for another kind of scar, and where nothing can be compared, as in a binary file. */
export async function fateOfRejected(
  checkout: Checkout,
  { kind, snapshot }: ScarRecord,
  now: string[],
): Promise<"reverted" | "changed" | "unchanged" | undefined> {
  const then = kind === "reject" ? readSnapshot(checkout, snapshot?.code) : undefined;
  if (!snapshot || !then) {
    return undefined;
  }
  const committed = readSnapshot(checkout, snapshot.committed) ?? then;
  const pointed = { start: snapshot.line, count: 1 };
  const text = then[snapshot.line - 1] ?? "";
  // A mask hides a change of the secret.
  if (then.length + committed.length === 0 || holdsMask(text)) {
    return undefined;
  }

  const rejected = nearest(await changesBetween(committed, then), pointed);
  if (rejected && !touches(await changesBetween(committed, now), rejected.before)) {
    return "reverted";
  }
  if ((await lineFollower(then, now))(snapshot.line).isGone) {
    return "changed";
  }
  // A line that the change added has to go. Any other line stays, even if the change beside it is undone.
  const wasAdded = rejected && linesBetween(rejected.after, pointed) < 0 && /[\p{L}\p{N}]/u.test(text);
  return !wasAdded && touches(await changesBetween(then, now), rejected?.after ?? pointed) ? "changed" : "unchanged";
}

async function changesBetween(before: string[], after: string[]): Promise<LineChange[]> {
  return lineChangesIn(await compareLines(before, after));
}

function nearest(changes: LineChange[], line: LineRange): LineChange | undefined {
  const distance = ({ after }: LineChange) => linesBetween(after, line);
  return changes.filter((it) => distance(it) < NEAR_LINES).sort((a, b) => distance(a) - distance(b))[0];
}

/** Whether a change replaces lines of `range`, or adds lines at its start. A gap is touched from both sides. */
function touches(changes: LineChange[], range: LineRange): boolean {
  return changes.some(({ before }) =>
    range.count === 0
      ? linesBetween(before, range) <= 0
      : linesBetween(before, range) < 0 || before.start === range.start,
  );
}
