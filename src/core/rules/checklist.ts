import { posix, resolve } from "node:path";
import { t } from "@vscode/l10n";
import ignore from "ignore";
import { KanzakiError } from "../system/error";
import { foldersAboveAll, isOutside, pathFrom } from "../system/files";
import { splitEditorLines } from "../text/lines";
import type { PathTest } from "./globs";
import { parseRules, type ParsedRules } from "./parse/parse-rules";
import { plainListMessage } from "./parse/plain-list";
import { RulesFormatError } from "./parse/problem";
import { needsPaths, toRules, type Rule } from "./rule";

export const RULES_PATH = ".kanzaki/rules.md";
const IGNORE_PATH = ".kanzaki/ignore";
const MOST_PLACES = 10;

/** A rules file to use in place of the usual ones. It may be outside the repository only if it is `trusted`. */
export interface CustomRules {
  path: string;
  trusted: boolean;
}

/** Where rules, ignore lists and dismissals are read: the disk, or a revision. */
export interface Policy {
  /** Its name in messages. */
  origin: string;
  /** For each of `paths` that exists, its text or why it cannot be read. */
  read(paths: string[]): Promise<Map<string, string | Error>>;
  list(folder: string): string[];
  /** A revision's files. Heading brackets are matched against these, so a change cannot narrow a group by adding a file. */
  paths?: string[];
}

export interface Checklist {
  rules: Rule[];
  /** Each rules file, outermost first. */
  files: (ParsedRules & { path: string; folder: string })[];
  ignores: PathTest;
  /** What a review tells the user about the rules files. */
  notices: string[];
}

export const NO_RULES: Checklist = { rules: [], files: [], ignores: () => false, notices: [] };

export interface ChecklistRequest {
  root: string;
  policy: Policy;
  /** The paths under review. Rules files in the folders above them are read. */
  paths: string[];
  /** Every path in the repository. Called only when it is needed. */
  allPaths(): Promise<string[]>;
  custom?: CustomRules;
  /** Allows a repository with no rules file, as when the first rule is about to be written. */
  mayBeEmpty?: boolean;
}

/** Where the rules files and the ignore lists for `paths` would be, each with the folder that it governs. */
export function checklistPlaces(root: string, paths: string[], custom?: CustomRules) {
  const folders = ["", ...foldersAboveAll(paths.filter((path) => !isOutside(path)))].sort();
  const inEachFolder = (name: string) => folders.map((folder) => ({ folder, path: posix.join(folder, name) }));
  const rulesPlaces = custom
    ? [{ folder: "", path: pathFrom(root, resolve(root, custom.path)) }]
    : inEachFolder(RULES_PATH);
  return { rulesPlaces, ignorePlaces: inEachFolder(IGNORE_PATH) };
}

export async function loadChecklist(request: ChecklistRequest): Promise<Checklist> {
  const { root, policy, paths, custom } = request;
  const { rulesPlaces, ignorePlaces } = checklistPlaces(root, paths, custom);
  const texts = await policy.read([...rulesPlaces, ...ignorePlaces].map(({ path }) => path));
  const textOf = (path: string) => {
    const text = texts.get(path) ?? "";
    if (text instanceof Error) {
      throw text;
    }
    return text;
  };
  const present = (places: typeof rulesPlaces) => places.filter(({ path }) => texts.has(path));

  const files = present(rulesPlaces).map((place) => ({ ...place, ...parseRules(textOf(place.path)) }));
  if (files.length === 0 && !request.mayBeEmpty) {
    await refuseWithoutRules(request, rulesPlaces[0]?.path ?? RULES_PATH);
  }
  const problems = files.flatMap(({ path, problems }) => problems.map((problem) => ({ ...problem, path })));
  if (problems.length > 0) {
    throw new RulesFormatError(problems);
  }

  const knownPaths = files.some(needsPaths) ? (policy.paths ?? [...paths, ...(await request.allPaths())]) : [];
  return {
    rules: files.flatMap((file) => toRules(file, { path: file.path, folder: file.folder }, knownPaths)),
    files,
    ignores: ignoreTest(present(ignorePlaces).map(({ folder, path }) => ({ folder, text: textOf(path) }))),
    notices: plainListNotices(files),
  };
}

/** The ignore lists above `paths`. One that cannot be read ignores all of its folder, which keeps its files unsent. */
export async function loadIgnoreLists(policy: Policy, paths: string[]): Promise<PathTest> {
  const places = checklistPlaces("", paths).ignorePlaces;
  const texts = await policy.read(places.map(({ path }) => path));
  return ignoreTest(
    places.flatMap(({ folder, path }) => {
      const text = texts.get(path);
      return text === undefined ? [] : { folder, text: text instanceof Error ? "*" : text };
    }),
  );
}

export function isInFolder(path: string, folder: string): boolean {
  return folder === "" || path.startsWith(`${folder}/`);
}

/** One notice for them all, since a pasted document can have dozens of lists. */
function plainListNotices(files: Checklist["files"]): string[] {
  const places = files.flatMap(({ path, plainLists }) => plainLists.map(({ line }) => `${path}:${line}`));
  const shown = places.length > MOST_PLACES ? [...places.slice(0, MOST_PLACES), "…"] : places;
  return places.length > 0 ? [`${shown.join(", ")}: ${plainListMessage()}`] : [];
}

/** A repository may keep rules for some folders only. One with none at all is not set up. */
async function refuseWithoutRules(request: ChecklistRequest, path: string): Promise<void> {
  const { policy, custom } = request;
  if (custom) {
    throw new KanzakiError("bad-input", t`The rules file ${path} does not exist in ${policy.origin}. Check the path.`);
  }
  const elsewhere = (await request.allPaths()).filter((it) => it.endsWith(`/${RULES_PATH}`));
  if ((await policy.read(elsewhere)).size === 0) {
    throw new KanzakiError("no-rules", t`There is no ${RULES_PATH} in ${policy.origin}. Create one with kanzaki init.`);
  }
}

/** A file outside the repository is named by its path without the leading "../". */
function pathWithin(folder: string, path: string): string {
  return folder === "" ? path.replace(/^(\.\.\/|\/)+/, "") : path.slice(folder.length + 1);
}

function ignoreTest(files: { folder: string; text: string }[]): PathTest {
  const lists = files.map(({ folder, text }) => ({
    folder,
    list: ignore({ ignorecase: false, allowRelativePaths: true }).add(splitEditorLines(text.normalize("NFC"))),
  }));
  return (path) =>
    lists.some(
      ({ folder, list }) => isInFolder(path, folder) && list.ignores(pathWithin(folder, path).normalize("NFC")),
    );
}
