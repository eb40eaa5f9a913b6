import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { Thread } from "../../core/threads/thread";
import type { Jobs } from "./jobs";

export type CoreThread = Thread<Jobs>;

/** All extensions share the host's thread, and a large change would block it for seconds. */
export function createCoreThread(script: string, log: vscode.LogOutputChannel): CoreThread {
  return new Thread(script, {
    workerData: vscode.l10n.bundle,
    onCrash(cause) {
      log.error(`The core thread stopped: ${cause.stack ?? cause.message}`);
      return new Error(
        t`Kanzaki's background thread stopped, and Kanzaki: Show Log says why. Try again. If it stops again, reload the window.`,
      );
    },
  });
}
