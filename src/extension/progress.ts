import * as vscode from "vscode";

/** Shows a notification with Cancel while `work` runs. Resolves to nothing when the user cancels. */
export function withCancellableProgress<Result>(
  title: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Thenable<Result | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (_, token) => {
    const cancellation = new AbortController();
    return new Promise<Result | undefined>((resolve, reject) => {
      token.onCancellationRequested(() => {
        resolve(undefined);
        cancellation.abort();
      });
      work(cancellation.signal).then(resolve, reject);
    });
  });
}
