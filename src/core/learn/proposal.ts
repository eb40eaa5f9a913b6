// An edit to the rules and the guide, to be accepted or refused.
import { t } from "@vscode/l10n";
import type { Repository } from "../git/repository";
import { ignoreFeedbackFiles } from "../rules";
import { confine } from "../system/files";
import { writeUserFile } from "../storage/user-file";
import { isNoisy } from "./complaints";
import { staleProposalError } from "./edit-markdown";
import type { Guideline } from "./evolve";
import { readMarkdown } from "./guideline-files";
import { withGuideline } from "./guide";
import { markSettled } from "./saved-complaints";
import { withRule } from "./rules-file";

/** A guideline, and the files that it goes into. */
export interface GuidelineEdit {
  guideline: Guideline;
  rulesPath?: string;
  guidePaths: string[];
}

export interface Proposal {
  title: string;
  /** What it comes from, and how it was tested. */
  notes: string[];
  edits: GuidelineEdit[];
}

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

/** Computed from the files as they are now, so that proposals can be accepted in any order. */
export function changesOf(root: string, { edits }: Proposal): FileChange[] {
  const changes = new Map<string, FileChange>();
  const edit = (path: string, title: string, change: (text: string) => string) => {
    const before = changes.get(path)?.before ?? readMarkdown(root, path).text;
    changes.set(path, { path, before, after: change(changes.get(path)?.after ?? (before || `# ${title}\n`)) });
  };

  for (const { guideline, rulesPath, guidePaths } of edits) {
    if (rulesPath !== undefined) {
      edit(rulesPath, t`Review rules`, (text) => withRule({ path: rulesPath, text }, guideline));
    }
    // A noisy rule is narrowed for the reviewer only. The agent did nothing wrong, so its guide gets no new item.
    const addsToGuide = rulesPath === undefined || !guideline.answers.every(isNoisy);
    for (const path of guidePaths.filter((it) => addsToGuide || guideline.replaces.some((old) => old.path === it))) {
      edit(path, t`Coding guidelines`, (text) => withGuideline({ path, text }, guideline));
    }
  }
  return [...changes.values()].filter(({ before, after }) => before !== after);
}

/** Writes the changes that the user saw, or none if a file was edited since. */
export async function acceptProposal(repository: Repository, proposal: Proposal, changes: FileChange[]): Promise<void> {
  const { root } = repository;
  const edited = changes.find(({ path, before }) => readMarkdown(root, path).text !== before);
  if (edited) {
    throw staleProposalError(edited.path);
  }
  changes.forEach(({ path, after }) => writeUserFile(confine(root, path), after));
  if (changes.some(({ path, before }) => before === "" && path.startsWith(".kanzaki/"))) {
    ignoreFeedbackFiles(root);
  }
  await settleProposal(repository, proposal);
}

/** Keeps its complaints from being proposed again. This is all that refusing a proposal does. */
export function settleProposal(repository: Repository, { edits }: Proposal): Promise<void> {
  const occurrences = edits.flatMap(({ guideline }) => guideline.answers.flatMap((complaint) => complaint.occurrences));
  return markSettled(repository, occurrences);
}
