import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { readContents } from "../../git/content/read";
import type { Side } from "../../git/diff";
import { listSide } from "../../git/list";
import { requireRepository, type Project } from "../../git/repository";
import { unstage } from "../../git/staging";
import { BUG_RULE, type CustomRules } from "../../rules";
import { removeIfPresent } from "../../system/files";
import { groupBy } from "../../system/group-by";
import { findPlace } from "../findings/find-place";
import { placeOfFile } from "../findings/finding";
import { attributesOnDisk } from "../select/attributes";
import { loadAllRules } from "../select/load-rules";
import type { SelectedFile } from "../select/selected-file";
import { isSecret } from "../select/skip";
import { dismissalsOnDisk } from "./apply";
import type { Dismissal } from "./dismissals";

/** A dismissal with no path was for one change, and nothing in the repository says whether that is over. */
const DAYS_WITHOUT_PATH = 90;

/** Deletes the dismissals whose rule is gone, or whose line is in none of the working tree, the index and HEAD. */
export async function pruneDismissals(project: Project, custom?: CustomRules): Promise<Dismissal[]> {
  const dismissals = await dismissalsOnDisk(project.root);
  const paths = new Set(dismissals.flatMap(({ path }) => path ?? []));
  const sides: Side[] = ["disk", "index", { tree: requireRepository(project).parents[0] }];
  const entries = (await Promise.all(sides.map((side) => listSide(project, side)))).flat();
  const { rules, files } = await loadAllRules(project, custom, true);

  const named = entries.filter(({ path, kind }) => paths.has(path) && kind === "file");
  const [contents, attributes] = await Promise.all([readContents(project, named), attributesOnDisk(project, named)]);
  const versions = groupBy(
    [...contents].map(([entry, content]): SelectedFile => {
      const skip = isSecret(entry, attributes.get(entry.path)) ? "secret" : content.skip;
      return { ...entry, skip, lines: content.lines };
    }),
    (file) => file.path,
  );

  // A rule from a file that is not in use here, such as one given with --rules, may well be there still.
  // So may any rule when there is no rules file, as in a project that only hunts for bugs.
  const isElsewhere = (file?: string) =>
    file !== undefined && !files.some((it) => it.path === file) && existsSync(resolve(project.root, file));
  const isLive = ({ rule, folder, rulesFile, path, place, anchors, date }: Dismissal) =>
    (files.length === 0 ||
      isElsewhere(rulesFile) ||
      [...rules, BUG_RULE].some((it) => [it.text, it.formerText].includes(rule) && it.folder === folder)) &&
    (path === undefined
      ? !(Date.now() - Date.parse(date) > DAYS_WITHOUT_PATH * 86_400_000)
      : (versions.get(path) ?? []).some((file) => hasPlace(file, { place, anchors })));
  const stale = dismissals.filter((dismissal) => !isLive(dismissal));
  stale.forEach(({ file }) => removeIfPresent(join(project.root, file)));
  // One that was staged with its finding would still be committed.
  await unstage(
    requireRepository(project),
    stale.map(({ file }) => file),
  );
  return stale;
}

function hasPlace(file: SelectedFile, dismissal: Pick<Dismissal, "place" | "anchors">): boolean {
  const wholeFile = [placeOfFile(file), placeOfFile({ ...file, lines: [] })];
  return wholeFile.includes(dismissal.place) || findPlace(file, dismissal) !== undefined;
}
