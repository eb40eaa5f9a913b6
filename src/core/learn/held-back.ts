// Nothing goes to the model that a review would hold back.
import type { Entry } from "../git/entry";
import type { Project } from "../git/repository";
import { attributesOnDisk, skipByName } from "../review";
import type { Checklist } from "../rules";
import type { Report } from "./complaints";

export async function heldBack(paths: string[], project: Project, checklist: Checklist): Promise<Set<string>> {
  const entries = paths.map((path): Entry => ({ path, status: "present", kind: "file" }));
  const attributes = await attributesOnDisk(project, entries);
  return new Set(entries.filter((it) => skipByName(it, attributes.get(it.path), checklist)).map(({ path }) => path));
}

export async function shareable(reports: Report[], project: Project, checklist: Checklist): Promise<Report[]> {
  const unsent = await heldBack([...new Set(reports.flatMap(({ path }) => path ?? []))], project, checklist);
  return reports.map((report) => (unsent.has(report.path ?? "") ? { ...report, quote: undefined } : report));
}
