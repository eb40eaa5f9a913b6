import { join } from "node:path";
import * as vscode from "vscode";
import type { Repository } from "../core/git/repository";
import { statePath } from "../core/git/state";

export function onEveryEvent(watcher: vscode.FileSystemWatcher, listener: (uri: vscode.Uri) => void) {
  const events = [watcher.onDidCreate(listener), watcher.onDidChange(listener), watcher.onDidDelete(listener)];
  return vscode.Disposable.from(...events, watcher);
}

/** Reports the workspace's files, but not our own state: a large review touches thousands of cache files. */
export function watchWorkspace(listener: (uri: vscode.Uri) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher("**");
  return onEveryEvent(watcher, (uri) => uri.path.includes("/.git/kanzaki/") || listener(uri));
}

/** Reports what matches `glob` in the folder `base`. If `base` is a file, "*" matches that file. */
export function watchPath(base: string, glob: string, listener: (uri: vscode.Uri) => void): vscode.Disposable {
  const pattern = new vscode.RelativePattern(vscode.Uri.file(base), glob);
  return onEveryEvent(vscode.workspace.createFileSystemWatcher(pattern), listener);
}

/**
 * Fires only when the window gains the focus. VS Code's event also fires when the user goes idle, and
 * at the first key after that.
 */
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

/**
 * The Git extension cannot do this: its events are seconds late, and it may not open a repository
 * above the workspace.
 */
export function watchRepository(repository: Repository, listener: () => void): vscode.Disposable {
  return vscode.Disposable.from(
    watchPath(repository.gitDir, "{index,HEAD}", listener),
    watchPath(statePath(repository, "cache"), "*", listener),
    watchPath(join(repository.root, ".kanzaki"), "*", listener),
  );
}
