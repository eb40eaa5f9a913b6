import { join } from "node:path";
import * as vscode from "vscode";
import type { Repository } from "../core/git/repository";
import { statePath } from "../core/git/state";

export function onEveryEvent(watcher: vscode.FileSystemWatcher, listener: (uri: vscode.Uri) => void) {
  const events = [watcher.onDidCreate(listener), watcher.onDidChange(listener), watcher.onDidDelete(listener)];
  return vscode.Disposable.from(...events, watcher);
}

/** The editor's own event also comes when the user rests, and again with the first key after that. */
export function onWindowFocus(listener: () => void, onState = vscode.window.onDidChangeWindowState): vscode.Disposable {
  let wasFocused = vscode.window.state.focused;
  return onState(({ focused }) => {
    const isGained = focused && !wasFocused;
    wasFocused = focused;
    if (isGained) {
      listener();
    }
  });
}

/** The Git extension's events lag by seconds, and it may leave a repository above the workspace folder closed. */
export function watchRepository(repository: Repository, listener: () => void): vscode.Disposable {
  const watch = (folder: string, names: string) => {
    const pattern = new vscode.RelativePattern(vscode.Uri.file(folder), names);
    return onEveryEvent(vscode.workspace.createFileSystemWatcher(pattern), listener);
  };
  return vscode.Disposable.from(
    watch(repository.gitDir, "{index,HEAD}"),
    watch(statePath(repository, "cache"), "*"),
    watch(join(repository.root, ".kanzaki"), "*"),
  );
}
