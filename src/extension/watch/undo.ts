import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { messageOf } from "../../core/system/error";
import { describeUndone, UndoRefused, type Live } from "../../core/watch";
import { warn } from "../command";
import { plainText } from "../plain-text";
import type { ScarServices } from "../scars/change";
import { unsavedDocument } from "../scars/documents";

/** Undoes the last scar, revert or reset, and says which it was. */
export async function undo(live: Live, services: ScarServices, overwrite?: UndoRefused): Promise<void> {
  const { repository } = live.watch;
  const beforeWrite = (path: string) => {
    if (unsavedDocument(services.repositories, { repository, path })) {
      throw new Error(t`${path} has unsaved edits, so nothing was undone. Save or discard them first.`);
    }
  };
  try {
    const entry = await live.watch.undo({ beforeWrite, overwrite });
    vscode.window.setStatusBarMessage(`$(discard) ${describeUndone(entry)}`, 8000);
  } catch (error) {
    if (!(error instanceof UndoRefused)) {
      throw error;
    }
    // The notification may never be answered.
    answerRefusal(live, services, error).catch((failure: unknown) => warn(messageOf(failure)));
  }
}

async function answerRefusal(live: Live, services: ScarServices, refusal: UndoRefused): Promise<void> {
  const [overwrite, skip] = [t`Overwrite the Newer Lines`, t`Skip This Undo`];
  const buttons = refusal.canOverwrite ? [overwrite, skip] : [skip];
  const answer = await vscode.window.showWarningMessage(plainText(refusal.message), ...buttons);
  if (answer === overwrite) {
    await undo(live, services, refusal);
  } else if (answer === skip) {
    await live.watch.skipUndo(refusal);
  }
}
