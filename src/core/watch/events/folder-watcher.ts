import { existsSync, readdirSync, watch, type FSWatcher } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { recordsPath } from "../../scars/records";
import { hasErrno } from "../../system/error";
import { statsAt } from "../../system/files";
import type { Live } from "../live";

/** On macOS and Windows one watch covers a whole tree. On Linux, Node would watch every file, even ignored ones. */
const IS_RECURSIVE = process.platform === "darwin" || process.platform === "win32";
/** Linux silently drops events once 16,384 are waiting. After this many at once, everything is scanned again. */
const MAX_BURST = 4000;

interface Listener {
  onEvent: (absolute: string) => void;
  /** Why a folder cannot be watched. Called with nothing once all of them are. */
  onFailure: (failure: unknown) => void;
}

/** One watch for each folder that git does not ignore, and none for files. */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  /** Folders that may be new, to look into once git has said whether it ignores them. */
  private readonly unexplored = new Set<string>();
  private isExploring = false;
  private ignored: string[];
  private burst = 0;
  private isClosed = false;

  constructor(
    private readonly live: Live,
    private readonly listener: Listener,
  ) {
    this.ignored = live.watch.state.ignoredFolders;
    live.watch.onChange(({ ignoredFolders }) => this.applyIgnored(ignoredFolders));
    this.lookAgain();
  }

  /** Scans everything, in case events were missed. */
  lookAgain(): void {
    this.explore(this.live.watch.repository.root);
  }

  close(): void {
    this.isClosed = true;
    this.watchers.forEach((watcher) => watcher.close());
    this.watchers.clear();
  }

  private applyIgnored(ignored: string[]): void {
    if (ignored !== this.ignored) {
      const [before, now] = [new Set(this.ignored), new Set(ignored)];
      const absolute = (path: string) => join(this.live.watch.repository.root, path);
      this.ignored = ignored;
      now.forEach((path) => before.has(path) || this.drop(absolute(path)));
      before.forEach((path) => now.has(path) || this.explore(absolute(path)));
    }
  }

  private receive(path: string, isRename: boolean): void {
    this.listener.onEvent(path);
    if (isRename && !IS_RECURSIVE) {
      // A watch stays with its folder when that is moved, and another folder may have the old name now.
      this.drop(path);
      if (statsAt(path)?.isDirectory()) {
        this.explore(path);
      } else if (basename(path) === ".git") {
        // An inner repository has become a plain folder.
        this.explore(dirname(path));
      }
    }
    if (this.burst++ === 0) {
      void setImmediate().then(() => {
        if (this.burst >= MAX_BURST) {
          this.lookAgain();
        }
        this.burst = 0;
      });
    }
  }

  private drop(folder: string): void {
    if (this.watchers.has(folder)) {
      for (const [path, watcher] of this.watchers) {
        if (path === folder || path.startsWith(folder + sep)) {
          watcher.close();
          this.watchers.delete(path);
        }
      }
    }
  }

  private explore(folder: string): void {
    this.unexplored.add(folder);
    if (!this.isExploring) {
      this.isExploring = true;
      void this.exploreAll();
    }
  }

  private async exploreAll(): Promise<void> {
    const { watch } = this.live;
    const { root, gitDir } = watch.repository;
    while (this.unexplored.size > 0 && !this.isClosed) {
      const folders = [...this.unexplored];
      this.unexplored.clear();
      await watch.catchUp({ isEvent: true });
      const ours = folders.filter((folder) => folder === root || !watch.isIgnored(folder));
      const gitFolders = [...this.live.gitFolders, dirname(recordsPath(gitDir))];
      const failures = [...gitFolders.map((folder) => this.add(folder, false)), await this.descend(ours)];
      const failure = failures.find(Boolean);
      if (failure || folders.includes(root)) {
        this.listener.onFailure(failure);
      }
      // Report the folders, since files may have been written in them before the watch began.
      ours.forEach((folder) => this.listener.onEvent(folder));
    }
    this.isExploring = false;
  }

  /** Watches these folders and those below them. Returns the error that stopped it, if any. */
  private async descend(tops: string[]): Promise<unknown> {
    const { watch } = this.live;
    const { root } = watch.repository;
    if (IS_RECURSIVE) {
      return this.add(root, true);
    }
    const folders = [...tops];
    for (const [index, folder] of folders.entries()) {
      const failure = this.add(folder, false);
      if (failure) {
        return failure;
      }
      // Skip a nested repository. It is shown as one entry, and git does not list its ignored folders.
      if (folder === root || !existsSync(join(folder, ".git"))) {
        folders.push(...subfoldersOf(folder).filter((it) => !watch.isIgnored(it)));
      }
      if (index % 100 === 99) {
        await setImmediate();
      }
    }
  }

  /** Returns the error, if any. A missing or unreadable folder is no error, since git sees no changes in it either. */
  private add(folder: string, recursive: boolean): unknown {
    if (this.isClosed) {
      return undefined;
    }
    try {
      const watcher = watch(folder, { recursive }, (event, name) =>
        this.receive(join(folder, name ?? ""), event === "rename"),
      );
      // The old watcher closes after the new one has started, so that no event is lost.
      this.watchers.get(folder)?.close();
      this.watchers.set(
        folder,
        watcher.on("error", (error) => this.listener.onFailure(error)),
      );
    } catch (error) {
      return hasErrno(error, "ENOENT", "ENOTDIR", "EACCES") ? undefined : error;
    }
  }
}

function subfoldersOf(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((it) =>
      it.isDirectory() ? join(folder, it.name) : [],
    );
  } catch {
    return [];
  }
}
