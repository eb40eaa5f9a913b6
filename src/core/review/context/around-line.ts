// Context for a task that is about one line of a file on disk, such as Fix.
import type { Project } from "../../git/repository";
import type { CustomRules } from "../../rules";
import { Cache } from "../../storage/cache";
import { checklistAbove } from "../select/load-rules";
import { policyOfCheckout } from "../select/policy";
import type { SelectedFile } from "../select/selected-file";
import { Context } from "./context";

/** The lines on each side that count as changed, so that the names in them are looked up. */
const REACH = 5;

export async function contextAroundLine(
  {
    project,
    customRules,
    changedFilesOnly,
  }: { project: Project; customRules?: CustomRules; changedFilesOnly?: boolean },
  { path, lines, line }: { path: string; lines: string[]; line: number },
): Promise<Context> {
  const file: SelectedFile = {
    path,
    status: "added",
    kind: "file",
    lines: lines.map((text, index) => ({
      kind: Math.abs(index + 1 - line) <= REACH ? "added" : "kept",
      number: index + 1,
      text,
    })),
  };
  const [checklist, policy] = await Promise.all([
    checklistAbove(project, [path], customRules),
    policyOfCheckout(project, customRules),
  ]);
  const selection = { files: [file], checklist, origin: { side: "disk" as const, policy } };
  return new Context(project, selection, new Cache(undefined), changedFilesOnly);
}
