import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { Repository } from "../../core/git/repository";
import { recordsPath } from "../../core/scars/records";
import type { Services } from "../services";
import { watchPath, watchWorkspace } from "../watchers";
import { fileOf } from "./documents";

/** Tells the scar index of each change to a file, or to a repository's scar records. */
export function registerScarFileEvents({
  repositories,
  scars,
}: Pick<Services, "repositories" | "scars">): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();

  function invalidateFile(uri: vscode.Uri): void {
    const file = uri.scheme === "file" ? fileOf(repositories, uri) : undefined;
    if (file) {
      scars.invalidate(file.repository.root, [file.path]);
    }
  }

  function updateRepository(root: string): void {
    const repository = repositories.repositoryAt(root);
    if (repository && !watchers.has(root)) {
      watchers.set(
        root,
        watchRecords(repository, () => scars.invalidate(root)),
      );
    } else if (!repository) {
      watchers.get(root)?.dispose();
      watchers.delete(root);
    }
    scars.invalidate(root);
  }

  return vscode.Disposable.from(
    repositories.onDidChange(updateRepository),
    watchWorkspace(invalidateFile),
    watchVisibleFiles(invalidateFile),
    // The watcher leaves out excluded files, and those above the workspace folder.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => invalidateFile(uri)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!document.isDirty) {
        invalidateFile(document.uri);
      }
    }),
    { dispose: () => void vscode.Disposable.from(...watchers.values()).dispose() },
  );
}

/** A watcher of one file ignores `files.watcherExclude`. So VS Code reloads even an excluded file to show its new scar. */
function watchVisibleFiles(listener: (uri: vscode.Uri) => void): vscode.Disposable {
  const watchAll = () => {
    const files = vscode.window.visibleTextEditors.map(({ document }) => document.uri);
    return vscode.Disposable.from(
      ...files.filter(({ scheme }) => scheme === "file").map(({ fsPath }) => watchPath(fsPath, "*", listener)),
    );
  };
  let watchers = watchAll();
  const editors = vscode.window.onDidChangeVisibleTextEditors(() => {
    const previous = watchers;
    watchers = watchAll();
    previous.dispose();
  });
  return vscode.Disposable.from(editors, { dispose: () => void watchers.dispose() });
}

/** The records' folder may not exist yet. VS Code is slow to notice a new folder, so the watcher is restarted then. */
function watchRecords({ gitDir }: Repository, listener: () => void): vscode.Disposable {
  const path = recordsPath(gitDir);
  const folder = vscode.workspace.createFileSystemWatcher(
    new vscode.RelativePattern(vscode.Uri.file(gitDir), basename(dirname(path))),
  );
  const watchFile = () => watchPath(dirname(path), basename(path), listener);
  let records = watchFile();
  folder.onDidCreate(() => {
    records.dispose();
    records = watchFile();
    listener();
  });
  return vscode.Disposable.from(folder, { dispose: () => void records.dispose() });
}
