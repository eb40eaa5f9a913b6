import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { RequestProgress } from "../core/models/asker";
import { describeWait } from "../core/models/rate-limit";

/** Shows a notification with Cancel while `work` runs. Resolves to nothing when the user cancels. */
export function withCancellableProgress<Result>(
  title: string,
  work: (
    signal: AbortSignal,
    onProgress: (progress: RequestProgress) => void,
    notification: vscode.Progress<{ message?: string; increment?: number }>,
  ) => Promise<Result>,
  /** Another way for the user to cancel. */
  otherToken?: vscode.CancellationToken,
): Thenable<Result | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (notification, token) => {
    const showWait = ({ waitSeconds }: RequestProgress) => {
      if (waitSeconds !== undefined) {
        notification.report({ message: waitSeconds > 0 ? describeWait(waitSeconds) : t`Asking again…` });
      }
    };
    const cancellation = new AbortController();
    return new Promise<Result | undefined>((resolve, reject) => {
      const cancel = () => {
        resolve(undefined);
        cancellation.abort();
      };
      token.onCancellationRequested(cancel);
      otherToken?.onCancellationRequested(cancel);
      work(cancellation.signal, showWait, notification).then(resolve, reject);
    });
  });
}
