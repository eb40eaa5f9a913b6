// Finds the edits on disk that let a staged change pass. An edit that only adds checks makes no pass false.
import { listChange } from "../../git/change";
import { listPaths } from "../../git/list";
import { requireRepository } from "../../git/repository";
import { addablePaths } from "../../git/staging";
import { checklistPlaces, identityOf, isInFolder, needsModel, RULES_PATH, type Rule } from "../../rules";
import { KanzakiError } from "../../system/error";
import { findAtOnce } from "../checks/checks";
import { dismissalTest } from "../dismissals/dismissals";
import { policyOfCheckout } from "../select/policy";
import { selectFrom, type Selection, type SelectOptions } from "../select/select";
import { isUnread, triggers, type SelectedFile } from "../select/selected-file";
import { readStagedFiles, withoutEdits, type StagedFile } from "./staged-policy";

/** A rules file or an ignore list that the disk and the index do not agree on. */
interface Edit extends StagedFile {
  folder: string;
  isRules: boolean;
}

/** The rules files and ignore lists to stage, because their staged versions could fail the change. */
export async function findUnstagedRules(onDisk: Selection, options: SelectOptions): Promise<string[]> {
  const { project, customRules } = options;
  const repository = requireRepository(project);
  const changed = onDisk.files.flatMap(({ path, oldPath }) => [path, oldPath ?? []].flat());
  const { rulesPlaces, ignorePlaces } = checklistPlaces(project.root, changed, customRules);
  const places = [...rulesPlaces, ...ignorePlaces];
  const files = await readStagedFiles(
    project,
    places.map(({ path }) => path),
  );
  const edits = places.flatMap((place) =>
    files
      .filter(({ path, isEdited }) => isEdited && path === place.path)
      .map((file) => ({ ...file, ...place, isRules: rulesPlaces.includes(place) })),
  );
  const hasStagedRules = files.some(({ path, entry }) => entry && rulesPlaces.some((place) => place.path === path));
  if (edits.length === 0 || !hasStagedRules) {
    return [];
  }

  const addable = await addablePaths(repository, edits.map(targetOf));
  // Rules that git ignores are the user's own, and are never asked for.
  const shared = edits.filter(({ isRules, target }) => !isRules || addable.includes(target));
  const staged = await selectAsStaged(options, files);
  const blamed = staged ? blame(shared, staged, onDisk) : shared.filter(({ entry }) => entry);

  // Staging only the deletion of a file that was moved would drop its rules.
  const isDeleted = ({ isRules, path }: Edit) => isRules && !onDisk.checklist.files.some((it) => it.path === path);
  const moved = blamed.some(isDeleted) ? await listPaths(repository, "untracked", `:(glob)**/${RULES_PATH}`) : [];
  return [...blamed.map(targetOf), ...moved];
}

const targetOf = ({ target }: Edit) => target;

/** Nothing when the staged files would be refused, as they are for a format error. */
async function selectAsStaged(options: SelectOptions, files: StagedFile[]): Promise<Selection | undefined> {
  const { project, customRules } = options;
  const policy = withoutEdits(project, await policyOfCheckout(project, customRules), files);
  const change = await listChange(project, { kind: "staged" });
  return selectFrom(change, { ...options, policy }).catch((error: unknown) => {
    if (error instanceof KanzakiError && error.code !== "git-failed") {
      return undefined;
    }
    throw error;
  });
}

/** The edits by which the disk asks less of some file than a staged error rule does. */
function blame(edits: Edit[], staged: Selection, onDisk: Selection): Edit[] {
  const filesOnDisk = new Map(onDisk.files.map((file) => [file.path, file]));
  const newlyIgnored = staged.files.filter(({ path, skip }) => !skip && filesOnDisk.get(path)?.skip === "ignored");
  const isDismissed = dismissalTest(staged.dismissals);
  const mayBreak = (file: SelectedFile, rule: Rule) =>
    triggers(file, rule) && (isUnread(file) || !findAtOnce(rule, file)?.every(isDismissed));

  function causes(rule: Rule, file: SelectedFile, twins: Rule[]): Edit[] {
    const asRead = filesOnDisk.get(file.path) ?? file;
    const above = edits.filter(({ folder }) => [file.path, file.oldPath ?? ""].some((it) => isInFolder(it, folder)));
    if (asRead.skip === "ignored") {
      return above.filter(({ isRules }) => !isRules);
    }
    const twin = twins.find((it) => triggers(asRead, it));
    if (!twin) {
      return edits.filter(({ path }) => path === rule.path);
    }
    // A heading can name a file that is otherwise skipped, such as a lock file.
    if (asRead.skip && !file.skip) {
      return above.filter(({ isRules }) => isRules);
    }
    if (!consulted(staged, rule).every((path) => consulted(onDisk, twin).includes(path))) {
      return edits.filter(({ isRules }) => !isRules);
    }
    return above.filter(({ path }) => needsModel(rule) && backgroundOf(staged, path) !== backgroundOf(onDisk, path));
  }

  return staged.checklist.rules
    .filter(({ severity }) => severity === "error")
    .flatMap((rule) => {
      const twins = onDisk.checklist.rules.filter((it) => demandOf(it) === demandOf(rule));
      const suspects = staged.files.filter((file) => mayBreak(file, rule));
      // A rule about the whole change also reads the files that its heading does not name.
      const readsAll = suspects.length > 0 && needsModel(rule) && rule.reach !== "file";
      return [...suspects, ...(readsAll ? newlyIgnored : [])].flatMap((file) => causes(rule, file, twins));
    });
}

/** What a rule asks for, whichever files it takes. Only a model reads the words and the files around a rule. */
function demandOf(rule: Rule): string {
  const forModel = ["detail", "reach", "references", "group"] as const;
  return identityOf(rule, ["globs", "onlyPaths", "when", ...(needsModel(rule) ? [] : forModel)]);
}

function consulted({ references }: Selection, rule: Rule): string[] {
  return (references.get(rule) ?? []).filter(({ skip }) => !skip).map(({ path }) => path);
}

/** The free text of a rules file, which can excuse what a rule forbids. Its headings alone cannot. */
function backgroundOf({ checklist }: Selection, path: string): string {
  const context = checklist.files.find((file) => file.path === path)?.context ?? "";
  return context
    .split("\n")
    .filter((line) => line !== "" && !line.startsWith("# "))
    .join("\n");
}
