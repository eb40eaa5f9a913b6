// Decides who reads each file of a change: the model and the patterns, only the patterns, or nobody.
import { posix } from "node:path";
import type { Content } from "../../git/content/read";
import type { Entry } from "../../git/entry";
import type { Project } from "../../git/repository";
import { covers, needsModel, type Checklist, type Rule } from "../../rules";
import { isSecretPath } from "../../system/secrets";
import { isSourcePath } from "../../system/source-paths";
import { attributesOnDisk, type Attributes } from "./attributes";
import { isUnread, type SelectedFile } from "./selected-file";
import { kindByName, skipByContent, skipByName } from "./skip";

/** The files with all that can be told before they are read. */
export function classify(entries: Entry[], attributes: Map<string, Attributes>, checklist: Checklist): SelectedFile[] {
  const oldPaths = new Map(entries.map(({ path, oldPath }) => [path, oldPath]));
  return entries.map((entry) => {
    const { path, oldPath } = entry;
    const own = attributes.get(path);
    const skip = skipByName(entry, own, checklist);
    const isRenamedToProgram = oldPath !== undefined && isSecretPath(oldPath) && isSourcePath(path);
    const isNewlySecret = !isSecretPath(path) && (own?.encrypted === "by-change" || isRenamedToProgram);
    const file: SelectedFile = { ...entry, lines: [], skip, isNewlySecret: skip === "secret" && isNewlySecret };
    // In a merge, a file that another parent has at this path was reviewed there.
    if (oldPath === undefined || entry.otherParents?.some(({ status }) => status === "modified")) {
      return file;
    }

    // What was skipped at its old path is new to every rule, and its old lines must not be sent.
    const oldSkip = skipByName({ ...entry, path: oldPath, oldPath: undefined }, own?.atOldPath, checklist);
    if (oldSkip && oldSkip !== skip) {
      return { ...file, before: undefined, edits: undefined, otherParents: undefined };
    }
    const isNew = (rule: Rule) => covers(rule, path) && !coveredBefore(rule, oldPath, oldPaths.get(rule.path));
    return { ...file, newTo: new Set(checklist.rules.filter(isNew)) };
  });
}

/** Why a review of the working tree would not send each of these files. The others are left out. */
export async function skipsOnDisk(project: Project, files: (Entry | string)[], checklist: Checklist) {
  const entries = files.map((it): Entry =>
    typeof it === "string" ? { path: it, status: "present", kind: "file" } : it,
  );
  const classified = classify(entries, await attributesOnDisk(project, entries), checklist);
  return new Map(classified.flatMap(({ path, skip }) => (skip ? [[path, skip]] : [])));
}

/** A folder may have moved together with its rules file, which stood at `oldRulesPath`. */
function coveredBefore(rule: Rule, oldPath: string, oldRulesPath: string | undefined): boolean {
  if (oldRulesPath === undefined) {
    return covers(rule, oldPath);
  }
  const inOldFolder = posix.relative(posix.join("/", oldRulesPath, "../.."), `/${oldPath}`);
  return !inOldFolder.startsWith("../") && covers(rule, posix.join(rule.folder, inOldFolder));
}

/** Pattern rules read every text file that the user has not ignored, also one that the model does not. */
export function needsReading({ path, skip }: SelectedFile, { rules }: Checklist): boolean {
  if (!skip || skip === "secret") {
    return true;
  }
  const isMachineMade = skip === "lock" || skip === "generated" || skip === "minified" || skip === "binary";
  return (
    isMachineMade && kindByName(path) !== "binary" && rules.some((rule) => !needsModel(rule) && covers(rule, path))
  );
}

export function withContent(
  file: SelectedFile,
  content: Content,
  checklist: Checklist,
  isTrusted = true,
): SelectedFile {
  const { path, skip } = file;
  const read = { ...file, ...content };
  // A failure to read counts, unless the name or a `binary` attribute says that no person wrote the file for review.
  const isAsset = skip === "binary" && !isSourcePath(path);
  if (isUnread(read) && !isAsset && !(skip && (kindByName(path) ?? isSecretPath(path)))) {
    return read;
  }
  return { ...read, skip: skip ?? content.skip ?? skipByContent(file, content.lines, checklist, isTrusted) };
}
