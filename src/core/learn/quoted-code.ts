// The code that a complaint is shown with.
import type { Project } from "../git/repository";
import { changeAround, skipsOnDisk } from "../review";
import type { ExampleOptions } from "../rule-tests/test-examples";
import type { Checklist } from "../rules";
import type { Complaint, Occurrence } from "./complaints";

/** Each becomes an example, which is sent with every review. */
const MAX_CHANGES = 3;

/** Files that a review would not send to the model are not quoted by `learn` either. */
export async function dropUnsendable(occurrences: Occurrence[], project: Project, checklist: Checklist) {
  const paths = new Set(occurrences.flatMap(({ path }) => path ?? []));
  const unsent = await skipsOnDisk(project, [...paths], checklist);
  return occurrences.map((it): Occurrence => (unsent.has(it.path ?? "") ? { ...it, quote: undefined } : it));
}

/** Looks up the change around each of the latest dismissals and defects, since one line alone says little. */
export async function withChanges(complaint: Complaint, options: ExampleOptions): Promise<Complaint> {
  const latest = complaint.occurrences.filter(({ finding, quote }) => finding && quote).slice(-MAX_CHANGES);
  const occurrences = complaint.occurrences.map(async (it) =>
    it.finding && latest.includes(it) ? { ...it, change: await changeAround(options, it.finding) } : it,
  );
  return { ...complaint, occurrences: await Promise.all(occurrences) };
}
