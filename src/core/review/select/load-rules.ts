import { listPaths } from "../../git/list";
import type { Project } from "../../git/repository";
import { loadChecklist, type Checklist, type CustomRules } from "../../rules";
import { policyOfCheckout, policyOnDisk } from "./policy";

/** Every rules file in the working tree, with the paths that their globs could match. */
export async function loadAllRules(
  { root, repository }: Project,
  custom?: CustomRules,
  mayBeEmpty = false,
): Promise<Checklist & { paths: string[] }> {
  const paths = repository ? await listPaths(repository, "both") : [];
  const policy = policyOnDisk(root, custom);
  return {
    ...(await loadChecklist({ root, policy, paths, allPaths: () => Promise.resolve(paths), custom, mayBeEmpty })),
    paths,
  };
}

/** The rules files in the folders above `paths`. */
export async function checklistAbove(project: Project, paths: string[], custom?: CustomRules) {
  const { root, repository } = project;
  const allPaths = async () => (repository ? listPaths(repository, "tracked") : []);
  return loadChecklist({
    root,
    policy: await policyOfCheckout(project, custom),
    paths,
    custom,
    allPaths,
    mayBeEmpty: true,
  });
}
