import { recordsPath } from "../../../core/scars/records";
import { hasErrno, messageOf } from "../../../core/system/error";
import { FolderWatcher } from "../../../core/watch";
import type { View } from "./view";

const POLL_MS = 2000;

/** Tells the view of every write, and polls for as long as a folder cannot be watched. Returns what stops it. */
export function reportEvents(view: View): () => void {
  const { live, terminal, marks } = view;
  const { root, gitDir } = live.watch.repository;
  const records = recordsPath(gitDir);
  let polling: NodeJS.Timeout | undefined;

  const folders = new FolderWatcher(live, {
    onEvent(path) {
      live.report(path);
      view.answers.report(path);
      if (path === records) {
        view.answers.updateSoon();
        marks.invalidate();
        view.redraw();
      }
    },
    onFailure(failure) {
      clearTimeout(polling);
      polling = failure ? setTimeout(() => folders.lookAgain(), POLL_MS) : undefined;
      view.watchProblem = failure ? explain(failure) : undefined;
      view.redraw();
    },
  });
  terminal.on("lookAgain", () => folders.lookAgain());
  // A network drive or a container's mount may report nothing.
  terminal.on("focus", () => {
    live.report(root);
    view.answers.report(root);
    view.reviewer.refreshSoon();
    view.redraw();
  });
  return () => {
    clearTimeout(polling);
    folders.close();
    terminal.removeAllListeners("lookAgain").removeAllListeners("focus");
  };
}

function explain(failure: unknown): string {
  const limit = hasErrno(failure, "ENOSPC") ? "max_user_watches" : hasErrno(failure, "EMFILE") && "max_user_instances";
  const cause =
    limit && process.platform === "linux"
      ? `Raise the system's limit, fs.inotify.${limit}, with sysctl.`
      : messageOf(failure);
  return `Not every folder can be watched, so changes may show ${POLL_MS / 1000} seconds late. ${cause}`;
}
