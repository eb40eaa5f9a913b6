// Nothing goes to the model that a review would hold back.
import { listAttributes } from "../git/list";
import type { Project } from "../git/repository";
import { attributeNames, skipByName } from "../review/skip";
import type { Checklist } from "../rules/checklist";
import type { Report } from "./complaints";

export async function heldBack(paths: string[], project: Project, checklist: Checklist): Promise<Set<string>> {
  const attributes = await listAttributes(project, "disk", paths, attributeNames("disk"));
  return new Set(
    paths.filter((path) => skipByName({ path, status: "present", kind: "file" }, attributes.get(path), checklist)),
  );
}

export async function shareable(reports: Report[], project: Project, checklist: Checklist): Promise<Report[]> {
  const unsent = await heldBack([...new Set(reports.flatMap(({ path }) => path ?? []))], project, checklist);
  return reports.map((report) => (unsent.has(report.path ?? "") ? { ...report, quote: undefined } : report));
}
