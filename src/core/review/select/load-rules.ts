import { listPaths } from "../../git/list";
import type { Project } from "../../git/repository";
import { loadChecklist, type Checklist, type CustomRules, type Policy } from "../../rules";
import { policyOfCheckout, policyOnDisk } from "./policy";

/** Every rules file in the working tree, with the paths that their globs could match. */
export async function loadAllRules(
  { root, repository }: Project,
  custom?: CustomRules,
  mayBeEmpty = false,
  /** Stands in for that file on disk. */
  unsaved?: { path: string; text: string },
): Promise<Checklist & { paths: string[] }> {
  const paths = repository ? await listPaths(repository, "both") : [];
  const onDisk = policyOnDisk(root, custom);
  const policy: Policy = {
    ...onDisk,
    async read(wanted) {
      const texts = await onDisk.read(wanted);
      return unsaved && wanted.includes(unsaved.path) ? texts.set(unsaved.path, unsaved.text) : texts;
    },
  };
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
