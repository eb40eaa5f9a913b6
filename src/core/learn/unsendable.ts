// Files that a review would not send to the model are not sent by `learn` either.
import type { Entry } from "../git/entry";
import type { Project } from "../git/repository";
import { attributesOnDisk, skipByName } from "../review";
import type { Checklist } from "../rules";
import type { Occurrence } from "./complaints";

export async function unsendablePaths(paths: string[], project: Project, checklist: Checklist): Promise<Set<string>> {
  const entries = paths.map((path): Entry => ({ path, status: "present", kind: "file" }));
  const attributes = await attributesOnDisk(project, entries);
  return new Set(entries.filter((it) => skipByName(it, attributes.get(it.path), checklist)).map(({ path }) => path));
}

export async function dropUnsendable(
  occurrences: Occurrence[],
  project: Project,
  checklist: Checklist,
): Promise<Occurrence[]> {
  const unsent = await unsendablePaths([...new Set(occurrences.flatMap(({ path }) => path ?? []))], project, checklist);
  return occurrences.map((occurrence) =>
    unsent.has(occurrence.path ?? "") ? { ...occurrence, quote: undefined } : occurrence,
  );
}
