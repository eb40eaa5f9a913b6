// The files that `learn` proposes edits to.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Project } from "../git/repository";
import { loadAllRules, skipsOnDisk } from "../review";
import { RULES_PATH, type Checklist, type CustomRules } from "../rules";
import { confine, pathFrom, readUtf8ToEdit } from "../system/files";
import type { MarkdownFile, ListEntry } from "./edit-markdown";
import { guideEntries } from "./guide";
import { ruleEntries } from "./rules-file";

const GUIDE_PATHS = ["CLAUDE.md", "AGENTS.md"];

export interface GuidelineFiles {
  /** With only the rules that may be reworded. */
  checklist: Checklist;
  /** Every path in the repository. */
  paths: string[];
  /** Where a new rule goes. */
  rulesPath: string;
  guidePaths: string[];
  /** The rules, and the items of the guides that may be sent. */
  entries: ListEntry[];
}

export async function readGuidelineFiles(project: Project, custom?: CustomRules): Promise<GuidelineFiles> {
  const { root } = project;
  const { paths, ...checklist } = await loadAllRules(project, custom, true);

  // A hunt is not about one habit, so no wording would sharpen it. And no example could test a new `@intent` rule.
  const rules = checklist.rules.filter(({ kind, readsIntent }) => kind !== "bugs" && !readsIntent);
  const isLearnable = ({ path, start }: ListEntry) => rules.some((it) => it.path === path && it.line === start + 1);

  const guidePaths = guidesIn(root);
  const unsent = await skipsOnDisk(project, guidePaths, checklist);
  return {
    checklist: { ...checklist, rules },
    paths,
    rulesPath: custom ? pathFrom(root, resolve(root, custom.path)) : RULES_PATH,
    guidePaths,
    entries: [
      ...checklist.files.flatMap(({ path }) => ruleEntries(readMarkdown(root, path))).filter(isLearnable),
      ...guidePaths.filter((path) => !unsent.has(path)).flatMap((path) => guideEntries(readMarkdown(root, path))),
    ],
  };
}

/** The guides that exist, or else a new CLAUDE.md. One that only links to the other or imports it is left out. */
function guidesIn(root: string): string[] {
  const present = GUIDE_PATHS.filter((path) => existsSync(resolve(root, path)));
  const paths = [...new Set(present.map((path) => pathFrom(root, confine(root, path))))];
  const isImported = paths.length > 1 && /(^|\s)@(\.\/)?AGENTS\.md/.test(readMarkdown(root, "CLAUDE.md").text);
  return paths.length === 0 ? ["CLAUDE.md"] : paths.slice(isImported ? 1 : 0);
}

/** With its BOM and line ends. A file that does not exist is empty. */
export function readMarkdown(root: string, path: string): MarkdownFile {
  return { path, text: readUtf8ToEdit(confine(root, path), path) ?? "" };
}
