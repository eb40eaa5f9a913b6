import { accessSync, constants } from "node:fs";
import { requireRepository, type Repository } from "../core/git/repository";
import { dismiss, stageDismissal, pruneDismissals, recallFinding } from "../core/review";
import { loadSetup } from "../core/setup/setup";
import { KanzakiError } from "../core/system/error";
import { printable } from "../core/text/printable";
import { count } from "./terminal";

export interface DismissFlags {
  reason?: string;
  prune?: boolean;
}

export async function dismissCommand(ids: string[], { reason = "", prune }: DismissFlags): Promise<void> {
  if (ids.length === 0 ? !prune : reason.trim() === "") {
    throw new KanzakiError("bad-input", 'Name a finding and say why: kanzaki dismiss <id> --reason "…"');
  }
  const { project, customRules } = await loadSetup(process.cwd());

  const findings = ids.map((id) => recall(requireRepository(project), id.replace(/^\[|\]$/g, "")));
  for (const { finding, isStaged } of findings) {
    const file = dismiss(project.root, finding, reason.trim());
    const wasStaged = isStaged && (await stageDismissal(requireRepository(project), file));
    console.log(`Dismissed: ${printable(finding.rule)}`);
    console.log(wasStaged ? `Staged ${file}, to be committed with the change.` : `Commit ${file} to share it.`);
  }

  if (prune) {
    const stale = await pruneDismissals(project, customRules);
    stale.forEach(({ file }) => console.log(`Deleted ${printable(file)}`));
    console.log(`${count(stale.length, "stale dismissal")} pruned.`);
  }
}

/** Ids are saved in the git directory. If that is read-only, say so, because another review would not help. */
function recall(repository: Repository, id: string) {
  try {
    return recallFinding(repository, id);
  } catch (error) {
    accessSync(repository.commonDir, constants.W_OK);
    throw error;
  }
}
