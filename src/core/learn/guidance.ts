// The files that `learn` proposes edits to.
import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { t } from "@vscode/l10n";
import { listPaths } from "../git/list";
import { requireRepository, type Project } from "../git/repository";
import { policyOnDisk } from "../review";
import { loadChecklist, RULES_PATH, type Checklist, type CustomRules } from "../rules";
import { KanzakiError } from "../system/error";
import { confine, pathFrom, readIfPresent } from "../system/files";
import type { Document, Entry } from "./document";
import { guideEntries } from "./guide";
import { heldBack } from "./held-back";
import { ruleEntries } from "./rules-file";

const GUIDE_PATHS = ["CLAUDE.md", "AGENTS.md"];

export interface Guidance {
  checklist: Checklist;
  /** Every path in the repository. */
  paths: string[];
  /** Where a new rule goes. */
  rulesPath: string;
  guidePaths: string[];
  /** The rules, and the items of the guides that may be sent. */
  entries: Entry[];
}

export async function readGuidance(project: Project, custom?: CustomRules): Promise<Guidance> {
  const { root } = project;
  const paths = await listPaths(requireRepository(project), "both");
  const allPaths = () => Promise.resolve(paths);
  const policy = policyOnDisk(root, custom);
  const checklist = await loadChecklist({ root, policy, paths, allPaths, custom, mayBeEmpty: true });

  const guidePaths = guidesIn(root);
  const unsent = await heldBack(guidePaths, project, checklist);
  return {
    checklist,
    paths,
    rulesPath: custom ? pathFrom(root, resolve(root, custom.path)) : RULES_PATH,
    guidePaths,
    entries: [
      ...checklist.files.flatMap(({ path }) => ruleEntries(readDocument(root, path))),
      ...guidePaths.filter((path) => !unsent.has(path)).flatMap((path) => guideEntries(readDocument(root, path))),
    ],
  };
}

/** Those that exist, or else a CLAUDE.md to be. One that only links to the other or imports it is left out. */
function guidesIn(root: string): string[] {
  const present = GUIDE_PATHS.filter((path) => existsSync(resolve(root, path)));
  const paths = [...new Set(present.map((path) => pathFrom(root, confine(root, path))))];
  const isImported = paths.length > 1 && /(^|\s)@(\.\/)?AGENTS\.md/.test(readDocument(root, "CLAUDE.md").text);
  return paths.length === 0 ? ["CLAUDE.md"] : paths.slice(isImported ? 1 : 0);
}

/** With its BOM and line ends. A file that does not exist is empty. */
export function readDocument(root: string, path: string): Document {
  const bytes = readIfPresent(confine(root, path)) ?? Buffer.alloc(0);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new KanzakiError(
      "bad-input",
      t`${path} is in another encoding than UTF-8, so it cannot be edited. Save it as UTF-8.`,
    );
  }
  return { path, text: bytes.toString() };
}
