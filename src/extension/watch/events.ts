import * as vscode from "vscode";
import { FolderWatcher } from "../../core/live/folders";
import type { Live } from "../../core/live/live";
import { messageOf } from "../../core/system/error";
import { uriOf } from "../uris";
import { onEveryEvent, onWindowFocus } from "../watchers";

/** The editor never reports some paths. Forgetting one too soon costs only a refresh. */
const MOST_REMEMBERED = 10_000;

/**
 * Tells the view of every write. Our own watcher comes first, since the editor's holds each event for 75 ms and leaves
 * out `files.watcherExclude`. The editor's adds what ours misses: a submodule's folders, or all if ours cannot start.
 */
export function reportEvents(live: Live, log: vscode.LogOutputChannel): vscode.Disposable {
  const { root } = live.watch.repository;
  const heardFirst = new Set<string>();
  const folders = new FolderWatcher(live, {
    onEvent(path) {
      if (heardFirst.size >= MOST_REMEMBERED) {
        heardFirst.clear();
      }
      heardFirst.add(path);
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
    return onEveryEvent(watcher, ({ fsPath }) => heardFirst.delete(live.watch.resolve(fsPath)) || live.report(fsPath));
  };
  return vscode.Disposable.from(
    { dispose: () => folders.close() },
    editorWatcher(uriOf(root, ""), "**"),
    ...live.gitFolders.map((folder) => editorWatcher(vscode.Uri.file(folder), "*")),
    // A network drive or a container's mount may report nothing.
    onWindowFocus(() => live.report(root)),
  );
}
