// An edit to the rules and the guide, to be accepted or refused.
import { t } from "@vscode/l10n";
import type { Repository } from "../git/repository";
import { ignoreFeedbackFiles } from "../rules";
import { confine } from "../system/files";
import { writeUserFile } from "../storage/user-file";
import { isNoisy } from "./complaints";
import { editedMeanwhile } from "./document";
import type { Guideline } from "./evolve";
import { readDocument } from "./guidance";
import { withGuideline } from "./guide";
import { settle } from "./memory";
import { withRule } from "./rules-file";

/** A guideline, and the files that it goes into. */
export interface Lesson {
  guideline: Guideline;
  rulesPath?: string;
  guidePaths: string[];
}

export interface Proposal {
  title: string;
  /** What it comes from, and how it was tested. */
  notes: string[];
  lessons: Lesson[];
}

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

/** Against the files as they are now, so proposals can be accepted in any order. */
export function changesOf(root: string, { lessons }: Proposal): FileChange[] {
  const changes = new Map<string, FileChange>();
  const edit = (path: string, title: string, change: (text: string) => string) => {
    const before = changes.get(path)?.before ?? readDocument(root, path).text;
    changes.set(path, { path, before, after: change(changes.get(path)?.after ?? (before || `# ${title}\n`)) });
  };

  for (const { guideline, rulesPath, guidePaths } of lessons) {
    if (rulesPath !== undefined) {
      edit(rulesPath, t`Review rules`, (text) => withRule({ path: rulesPath, text }, guideline));
    }
    // A rule that cried wolf is the reviewer's fault, and no reason to tell the agent more.
    const addsToGuide = rulesPath === undefined || !guideline.answers.every(isNoisy);
    for (const path of guidePaths.filter((it) => addsToGuide || guideline.replaces.some((old) => old.path === it))) {
      edit(path, t`Coding guidelines`, (text) => withGuideline({ path, text }, guideline));
    }
  }
  return [...changes.values()].filter(({ before, after }) => before !== after);
}

/** Writes the changes that the user saw, or none if a file has moved since. */
export async function accept(repository: Repository, proposal: Proposal, changes: FileChange[]): Promise<void> {
  const { root } = repository;
  const moved = changes.find(({ path, before }) => readDocument(root, path).text !== before);
  if (moved) {
    throw editedMeanwhile(moved.path);
  }
  changes.forEach(({ path, after }) => writeUserFile(confine(root, path), after));
  if (changes.some(({ path, before }) => before === "" && path.startsWith(".kanzaki/"))) {
    ignoreFeedbackFiles(root);
  }
  await close(repository, proposal);
}

/** Its complaints are not brought up again. Refusing is this alone. */
export function close(repository: Repository, { lessons }: Proposal): Promise<void> {
  const reports = lessons.flatMap(({ guideline }) => guideline.answers.flatMap((complaint) => complaint.reports));
  return settle(repository, reports);
}
