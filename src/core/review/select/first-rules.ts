import { t } from "@vscode/l10n";
import type { Change } from "../../git/change";
import { listSide } from "../../git/list";
import type { Project } from "../../git/repository";
import { checklistPlaces, RULES_PATH, type CustomRules, type Policy } from "../../rules";
import { policyIn, policyOfCheckout } from "./policy";

interface Options {
  project: Project;
  customRules?: CustomRules;
  bugs?: boolean;
}

/** The policy for a change that adds the first rules, if `base` is a revision that has none. */
export async function firstRules(base: Policy, { entries, side }: Change, { project, customRules, bugs }: Options) {
  const customPath = customRules && checklistPlaces(project.root, [], customRules).rulesPlaces[0]?.path;
  const isRules = (path: string) => (customPath ? path === customPath : `/${path}`.endsWith(`/${RULES_PATH}`));
  const isAdded = entries.some(({ path, status }) => status !== "deleted" && isRules(path));
  if (!base.paths || !isAdded || base.paths.some(isRules)) {
    return undefined;
  }

  const own =
    side === "disk"
      ? await policyOfCheckout(project, customRules)
      : policyIn(project, await listSide(project, side), t`the change`);
  // A hunt needs no rules, so adding some must not let a change ignore or dismiss its way out of one.
  const rulesOnly: Policy = {
    ...base,
    paths: undefined,
    read: async (paths) => new Map([...(await base.read(paths)), ...(await own.read(paths.filter(isRules)))]),
  };
  return {
    policy: bugs ? rulesOnly : own,
    notice: t`There are no rules in ${base.origin} yet, so this change was reviewed by its own.`,
  };
}
