import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { Repository } from "../../core/git/repository";
import { recordsPath } from "../../core/scars/records";
import type { Services } from "../services";
import { onEveryEvent } from "../watchers";
import { fileOf } from "./documents";

/** Keeps the scars true to the disk, and the active file's parser warm. Only events drive it. */
export function registerFollowing({ repositories, scars }: Services): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();

  function touch(uri: vscode.Uri): void {
    const file = uri.scheme === "file" ? fileOf(repositories, uri) : undefined;
    if (file) {
      scars.touch(file.repository.root, [file.path]);
    }
  }

  function followRoot(root: string): void {
    const repository = repositories.repositoryAt(root);
    if (repository && !watchers.has(root)) {
      watchers.set(
        root,
        watchRecords(repository, () => scars.touch(root)),
      );
      warmUp();
    } else if (!repository) {
      watchers.get(root)?.dispose();
      watchers.delete(root);
    }
    scars.touch(root);
  }

  function warmUp(): void {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const file = uri && fileOf(repositories, uri);
    if (file) {
      scars.warmUp(file);
    }
  }

  return vscode.Disposable.from(
    repositories.onDidChange(followRoot),
    onEveryEvent(vscode.workspace.createFileSystemWatcher("**"), touch),
    // The watcher leaves out excluded files, and those above the workspace folder.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => touch(uri)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!document.isDirty && document.uri.scheme === "file") {
        touch(document.uri);
        if (document === vscode.window.activeTextEditor?.document) {
          warmUp();
        }
      }
    }),
    vscode.window.onDidChangeActiveTextEditor(warmUp),
    { dispose: () => void vscode.Disposable.from(...watchers.values()).dispose() },
  );
}

/** The editor is slow to notice that a watched folder has come to exist, so its watcher is made anew then. */
function watchRecords({ gitDir }: Repository, listener: () => void): vscode.Disposable {
  const watcherOf = (path: string) =>
    vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.file(dirname(path)), basename(path)),
    );
  const path = recordsPath(gitDir);
  const folder = watcherOf(dirname(path));
  let records = onEveryEvent(watcherOf(path), listener);
  folder.onDidCreate(() => {
    records.dispose();
    records = onEveryEvent(watcherOf(path), listener);
    listener();
  });
  return vscode.Disposable.from(folder, { dispose: () => void records.dispose() });
}
