import type { Project } from "../git/repository";
import { skipsOnDisk } from "../review";
import type { Checklist } from "../rules";
import type { Occurrence } from "./complaints";

/** Files that a review would not send to the model are not quoted by `learn` either. */
export async function dropUnsendable(occurrences: Occurrence[], project: Project, checklist: Checklist) {
  const paths = new Set(occurrences.flatMap(({ path }) => path ?? []));
  const unsent = await skipsOnDisk(project, [...paths], checklist);
  return occurrences.map((it): Occurrence => (unsent.has(it.path ?? "") ? { ...it, quote: undefined } : it));
}
