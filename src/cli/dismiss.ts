import { accessSync, constants } from "node:fs";
import { requireRepository, type Project } from "../core/git/repository";
import { dismiss, findById, stageDismissal, pruneDismissals, recallFinding } from "../core/review";
import type { CustomRules } from "../core/rules";
import { loadSetup } from "../core/setup/setup";
import { KanzakiError } from "../core/system/error";
import { printable } from "../core/text/printable";
import { count } from "./terminal";

export interface DismissFlags {
  reason?: string;
  range?: string;
  prune?: boolean;
}

export async function dismissCommand(ids: string[], { reason = "", range, prune }: DismissFlags): Promise<void> {
  if (ids.length === 0 ? !prune : reason.trim() === "") {
    throw new KanzakiError("bad-input", 'Name a finding and say why: kanzaki dismiss <id> --reason "…"');
  }
  const { project, customRules } = await loadSetup(process.cwd());

  const findings = await Promise.all(ids.map((id) => find(id.replace(/^\[|\]$/g, ""), project, customRules, range)));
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

/** An id that no review printed here may be from CI. */
async function find(id: string, project: Project, customRules?: CustomRules, range?: string) {
  const repository = requireRepository(project);
  const recent = recallFinding(repository, id);
  const finding = recent?.finding ?? (await findById(id, { project, customRules }, range));
  if (finding) {
    return { finding, isStaged: recent?.isStaged };
  }
  // Ids are saved in the git directory. If that is read-only, say so, because another review would not help.
  accessSync(repository.commonDir, constants.W_OK);
  throw new KanzakiError(
    "bad-input",
    `No recent finding has the id ${id}. Run kanzaki check, and take the id from its output.\n` +
      "For an id from CI, check out the commit that was reviewed. If its base is unusual, add --range <base>...HEAD.",
  );
}
