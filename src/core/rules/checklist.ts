import { existsSync, readFileSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { t } from "@vscode/l10n";
import ignore from "ignore";
import { KanzakiError } from "../system/error";
import { confine, isOutside, pathFrom } from "../system/files";
import { decodeSettings } from "../system/text";
import type { PathTest } from "./globs";
import { parseRules } from "./parse";
import { RulesFormatError } from "./problem";
import { needsPaths, toRules, type Rule } from "./rule";

export const RULES_PATH = ".kanzaki/rules.md";
export const IGNORE_PATH = ".kanzaki/ignore";
const MAX_RULES_BYTES = 2_000_000;

/** A rules file named in place of the usual ones. Only the user's own word can lead outside the repository. */
export interface CustomRules {
  path: string;
  trusted: boolean;
}

export interface Checklist {
  rules: Rule[];
  /** Each rules file, outermost first, with its free text. */
  files: { path: string; folder: string; context: string }[];
  ignores: PathTest;
}

export interface ChecklistRequest {
  root: string;
  /** The paths under review. Rules files in the folders above them are read. */
  paths: string[];
  /** Every path in the repository. Called only when a heading needs it. */
  allPaths(): Promise<string[]>;
  custom?: CustomRules;
}

export async function loadChecklist(request: ChecklistRequest): Promise<Checklist> {
  const { root, paths, custom } = request;
  const folders = foldersAbove(paths);
  const sources = custom ? [await readCustom(root, custom)] : await readInFolders(root, folders, RULES_PATH);
  if (sources.length === 0 && !(await request.allPaths()).some((path) => path.endsWith(`/${RULES_PATH}`))) {
    throw new KanzakiError("no-rules", t`There is no ${RULES_PATH} in ${root}. Create one with kanzaki init.`);
  }

  const files = sources.map(({ text, ...where }) => ({ where, parsed: parseRules(text) }));
  const problems = files.flatMap(({ where, parsed }) => parsed.problems.map((it) => ({ ...it, path: where.path })));
  if (problems.length > 0) {
    throw new RulesFormatError(problems);
  }

  const knownPaths = files.some(({ parsed }) => needsPaths(parsed)) ? [...paths, ...(await request.allPaths())] : [];
  return {
    rules: files.flatMap(({ where, parsed }) => toRules(parsed, where, knownPaths)),
    files: files.map(({ where, parsed }) => ({ ...where, context: parsed.context })),
    ignores: ignoreTest(await readInFolders(root, folders, IGNORE_PATH)),
  };
}

export function isInFolder(path: string, folder: string): boolean {
  return folder === "" || path.startsWith(`${folder}/`);
}

interface SettingsFile {
  path: string;
  folder: string;
  text: string;
}

function foldersAbove(paths: string[]): string[] {
  const folders = new Set([""]);
  for (const path of paths.filter((it) => !isOutside(it))) {
    for (let folder = posix.dirname(path); folder !== "." && !folders.has(folder); folder = posix.dirname(folder)) {
      folders.add(folder);
    }
  }
  return [...folders].sort();
}

async function readInFolders(root: string, folders: string[], name: string): Promise<SettingsFile[]> {
  const files: SettingsFile[] = [];
  for (const folder of folders) {
    const path = posix.join(folder, name);
    const text = existsSync(resolve(root, path)) ? await readText(confine(root, path), path) : undefined;
    if (text !== undefined) {
      files.push({ path, folder, text });
    }
  }
  return files;
}

async function readCustom(root: string, { path, trusted }: CustomRules): Promise<SettingsFile> {
  const absolute = resolve(root, path);
  const shown = pathFrom(root, absolute);
  const text = await readText(trusted && isOutside(shown) ? absolute : confine(root, path), shown);
  if (text === undefined) {
    throw new KanzakiError("bad-input", t`The rules file ${shown} does not exist. Check the path.`);
  }
  return { path: shown, folder: "", text };
}

async function readText(absolute: string, path: string): Promise<string | undefined> {
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    throw new KanzakiError("bad-input", t`${path} is a folder. It should be a text file.`);
  }
  if (stats && stats.size > MAX_RULES_BYTES) {
    throw new KanzakiError("too-large", t`${path} is larger than ${MAX_RULES_BYTES / 1e6} MB. Shorten it.`);
  }
  return stats && decodeSettings(readFileSync(absolute), path);
}

function ignoreTest(files: SettingsFile[]): PathTest {
  const lists = files.map(({ folder, text }) => ({
    folder,
    list: ignore({ ignorecase: false, allowRelativePaths: true }).add(text.normalize("NFC").split(/\r\n|\r|\n/)),
  }));
  return (path) =>
    lists.some(
      ({ folder, list }) =>
        isInFolder(path, folder) && list.ignores(posix.relative(`/${folder}`, `/${path}`).normalize("NFC")),
    );
}
