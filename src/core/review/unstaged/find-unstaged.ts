// What is committed must pass by what is committed.
import type { Source } from "../../git/change";
import { requireRepository, type Project } from "../../git/repository";
import { describeUnstaged, type Unstaged } from "../../git/staging";
import { KanzakiError } from "../../system/error";
import { dismissalTest, readDismissals, type Dismissal } from "../dismissals/dismissals";
import type { Finding } from "../findings/finding";
import { hasStagedRules } from "../select/has-rules";
import { policyOfCheckout } from "../select/policy";
import { select, type Selection, type SelectOptions } from "../select/select";
import { readStagedFiles, withoutEdits } from "./staged-policy";
import { findUnstagedRules } from "./unstaged-rules";

type Options = SelectOptions & { source: Source };

/** Whether the change is in the index, while its rules are read from the disk. */
function readsBothSides({ source, policyFrom }: Options): boolean {
  return source.kind === "staged" && policyFrom === undefined;
}

/** A rules file that is deleted only on disk is an unstaged edit, and no reason to start again from `kanzaki init`. */
export async function selectEvenIfRulesAreDeleted(options: Options): Promise<Selection> {
  try {
    return await select(options.source, options);
  } catch (error) {
    const hasNoRules = error instanceof KanzakiError && error.code === "no-rules" && readsBothSides(options);
    if (hasNoRules && (await hasStagedRules(options.project))) {
      return select(options.source, { ...options, mayBeEmpty: true });
    }
    throw error;
  }
}

/** The files that a staged review relied on, and that its commit would lack. */
export async function findUnstaged(selection: Selection, dismissed: Finding[], options: Options) {
  if (!readsBothSides(options) || selection.files.length === 0) {
    return undefined;
  }
  const rules = await findUnstagedRules(selection, options);
  return withUnstagedDismissals(options.project, rules, dismissed, selection.dismissals);
}

/** `rules`, and the files that dismiss an error on disk but not in the index. */
export async function withUnstagedDismissals(
  project: Project,
  rules: string[],
  dismissed: Finding[],
  dismissals: Dismissal[],
): Promise<Unstaged | undefined> {
  const errors = dismissed.filter(({ rule }) => rule.severity === "error");
  const unstaged = errors.length > 0 ? await unstagedDismissals(project, errors, dismissals) : [];
  return describeUnstaged(requireRepository(project), [...rules, ...unstaged]);
}

async function unstagedDismissals(project: Project, errors: Finding[], dismissals: Dismissal[]): Promise<string[]> {
  const filesFor = (findings: Finding[]) =>
    dismissals.filter((dismissal) => findings.some(dismissalTest([dismissal]))).map(({ file }) => file);
  const rulesFiles = new Set(errors.map(({ rule }) => rule.path));
  const files = await readStagedFiles(project, [...rulesFiles, ...filesFor(errors)]);
  const staged = await readDismissals(withoutEdits(project, await policyOfCheckout(project), files));
  const isDismissed = dismissalTest(staged.dismissals);

  // A clone never finds fault by a rules file that it does not have.
  const isShared = ({ rule }: Finding) =>
    rule.kind === "scar" || files.some(({ path, entry }) => entry && path === rule.path);
  const missing = filesFor(errors.filter((finding) => isShared(finding) && !isDismissed(finding)));
  return files.filter(({ path }) => missing.includes(path)).map(({ target }) => target);
}
