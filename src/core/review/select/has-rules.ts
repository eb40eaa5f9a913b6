import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { listChange, type Source } from "../../git/change";
import { listIndex } from "../../git/list";
import type { Project } from "../../git/repository";
import { checklistPlaces, RULES_PATH } from "../../rules";

/** Whether the index holds a rules file, in any folder. It need not be on disk. */
export async function hasStagedRules({ repository }: Project): Promise<boolean> {
  return repository !== undefined && (await listIndex(repository, `:(glob)**/${RULES_PATH}`)).length > 0;
}

/** Whether the project uses Kanzaki at all. A hook also runs in repositories and on branches that do not. */
export async function hasRules(project: Project, source: Source): Promise<boolean> {
  const isOnDisk = ({ path }: { path: string }) => existsSync(resolve(project.root, path));
  if (isOnDisk({ path: RULES_PATH }) || (await hasStagedRules(project))) {
    return true;
  }
  const paths = (await listChange(project, source)).entries.flatMap(({ path, oldPath }) => [path, oldPath ?? path]);
  return checklistPlaces(project.root, paths).rulesPlaces.some(isOnDisk);
}
