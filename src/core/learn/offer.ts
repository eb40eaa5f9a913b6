// Goes through proposals with the user, for the command and the editor alike.
import type { Repository } from "../git/repository";
import { ignoreFeedbackFiles } from "../rules";
import { writeUserFile } from "../storage/user-file";
import { messageOf } from "../system/error";
import { confine } from "../system/files";
import { readMarkdown } from "./guideline-files";
import { changesOf, occurrencesOf, type FileChange, type Proposal } from "./proposal";
import { markSettled } from "./saved-complaints";
import { describeSkipped } from "./wording";

export type Answer = "accept" | "later" | "refuse";

export interface Offer {
  proposal: Proposal;
  changes: FileChange[];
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
      const answer = await host.ask({ proposal, changes, number: index + 1, total: proposals.length });
      if (answer === undefined) {
        return;
      }
      if (answer === "accept") {
        // The files may have changed while the user read the diff.
        await writeChanges(root, changesOf(proposal, read), host);
      }
      if (answer !== "later") {
        await markSettled(repository, occurrences);
      }
    } catch (error) {
      host.onSkipped(describeSkipped(proposal, messageOf(error)));
    }
  }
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
