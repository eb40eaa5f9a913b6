import * as vscode from "vscode";
import { messageOf } from "../../core/system/error";
import { FolderWatcher, type Live } from "../../core/watch";
import { uriOf } from "../uris";
import { onEveryEvent, onWindowFocus } from "../watchers";

/** VS Code never reports an excluded path, so the set needs a limit. Clearing it costs only an extra refresh. */
const MAX_REPORTED_PATHS = 10_000;

/**
 * Tells the view of every write. Our own watcher is the main source, since VS Code's is slower and skips
 * `files.watcherExclude`. VS Code's adds what ours misses: a submodule's folders, or everything if ours cannot start.
 */
export function reportFileEvents(live: Live, log: vscode.LogOutputChannel): vscode.Disposable {
  const { root } = live.watch.repository;
  // Paths that our watcher has reported, so that VS Code's event for the same write is dropped.
  const reported = new Set<string>();
  const folders = new FolderWatcher(live, {
    onEvent(path) {
      if (reported.size >= MAX_REPORTED_PATHS) {
        reported.clear();
      }
      reported.add(path);
      live.report(path);
    },
    onFailure(failure) {
      if (failure) {
        log.warn(`Only the editor's file watcher is used: ${messageOf(failure)}`);
        // The system's watches may have run out, and other programs need them too.
        folders.close();
      }
    },
  });

  const editorWatcher = (folder: vscode.Uri, names: string) => {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, names));
    return onEveryEvent(watcher, ({ fsPath }) => reported.delete(live.watch.resolve(fsPath)) || live.report(fsPath));
  };
  return vscode.Disposable.from(
    { dispose: () => folders.close() },
    editorWatcher(uriOf(root, ""), "**"),
    ...live.gitFolders.map((folder) => editorWatcher(vscode.Uri.file(folder), "*")),
    // A network drive or a container's mount may report nothing.
    onWindowFocus(() => live.report(root)),
  );
}
