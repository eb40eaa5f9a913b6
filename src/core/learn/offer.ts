// Goes through proposals with the user, for the command and the editor alike.
import type { Repository } from "../git/repository";
import { ignoreFeedbackFiles } from "../rules";
import { writeUserFile } from "../storage/user-file";
import { messageOf } from "../system/error";
import { confine } from "../system/files";
import { topicOf } from "./complaints";
import type { Guideline } from "./evolve";
import { readMarkdown } from "./guideline-files";
import { changesOf, occurrencesOf, type FileChange, type Proposal } from "./proposal";
import { markSettled, readSavedComplaints, type Refusal } from "./saved-complaints";
import { describeRefusal, describeRemoved, describeSkipped } from "./wording";

export type Answer = "accept" | "later" | "refuse";

export interface Offer {
  proposal: Proposal;
  changes: FileChange[];
  /** What the user must not miss: that it was refused before, and the lines that it removes. */
  warnings: string[];
  /** It was refused before, and the user has not asked for it again. */
  isUnwanted: boolean;
  /** Counted from 1. */
  number: number;
  total: number;
}

/** A file that an editor holds with unsaved edits. It is read and written in place of the one on disk. */
export interface UnsavedFile {
  text: string;
  write(change: FileChange): Promise<void>;
}

export interface OfferHost {
  /** No answer ends the run. */
  ask(offer: Offer): Answer | Promise<Answer | undefined>;
  onWritten(changes: FileChange[]): void;
  onSkipped(message: string): void;
  unsavedFile?(path: string): UnsavedFile | undefined;
}

/** A proposal that no longer fits its files, or cannot be written, is skipped. The others are still offered. */
export async function offerProposals(repository: Repository, proposals: Proposal[], host: OfferHost): Promise<void> {
  const { root } = repository;
  const read = (path: string) => host.unsavedFile?.(path)?.text ?? readMarkdown(root, path).text;

  for (const [index, proposal] of proposals.entries()) {
    const occurrences = occurrencesOf(proposal);
    try {
      const changes = changesOf(proposal, read);
      const earlier = readSavedComplaints(repository).refused.filter((refusal) => repeats(proposal, refusal));
      const answer = await host.ask({
        proposal,
        changes,
        warnings: [...earlier.map(describeRefusal), ...changes.flatMap(describeRemoved)],
        isUnwanted: earlier.length > 0 && !occurrences.some(({ source }) => source === "typed" || source === "defect"),
        number: index + 1,
        total: proposals.length,
      });
      if (answer === undefined) {
        return;
      }
      if (answer === "accept") {
        // The files may have changed while the user read the diff.
        await writeChanges(root, changesOf(proposal, read), host);
      }
      if (answer !== "later") {
        await markSettled(repository, occurrences, {
          earlier,
          refused: answer === "refuse" ? refusalsOf(proposal) : [],
        });
      }
    } catch (error) {
      host.onSkipped(describeSkipped(proposal, messageOf(error)));
    }
  }
}

function refusalsOf(proposal: Proposal): Refusal[] {
  const date = new Date().toISOString().slice(0, 10);
  const occurrences = occurrencesOf(proposal).map(({ id }) => id);
  return proposal.edits.map(({ guideline }) => ({ rule: guideline.text, date, occurrences }));
}

/** By its words, by a complaint that they share, or because the model saw the same habit in new complaints. */
function repeats(proposal: Proposal, { rule, occurrences }: Refusal): boolean {
  const isSame = ({ text, answers }: Guideline) =>
    topicOf(text) === topicOf(rule) || answers.some(({ refusedRule }) => refusedRule === rule);
  return (
    proposal.edits.some(({ guideline }) => isSame(guideline)) ||
    occurrencesOf(proposal).some(({ id }) => occurrences.includes(id))
  );
}

export async function writeChanges(
  root: string,
  changes: FileChange[],
  host: Pick<OfferHost, "onWritten" | "unsavedFile">,
): Promise<void> {
  const written: FileChange[] = [];
  const write = async (change: FileChange) => {
    const { path, before, after } = change;
    const unsaved = host.unsavedFile?.(path);
    if (unsaved) {
      await unsaved.write(change);
    } else {
      writeUserFile(confine(root, path), after);
    }
    written.push(change);
    if (before === "" && path.startsWith(".kanzaki/")) {
      ignoreFeedbackFiles(root);
    }
  };

  // All start at once, so that no file can change between being read and being written.
  const outcomes = await Promise.allSettled(changes.map(write));
  if (written.length > 0) {
    host.onWritten(changes.filter((change) => written.includes(change)));
  }
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) {
    throw failure.reason;
  }
}
