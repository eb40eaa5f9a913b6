import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { t } from "@vscode/l10n";
import pLimit from "p-limit";
import type { Source } from "../git/change";
import { MAX_FILE_BYTES } from "../git/content/read";
import type { OpenOptions, Repository } from "../git/repository";
import { closingRejects } from "../scars";
import { isSame, readDisk } from "../storage/disk";
import { KanzakiError } from "../system/error";
import { isOutside, pathFrom } from "../system/files";
import type { BaselineChoice } from "./baseline/choose";
import { SharedState } from "./baseline/shared-state";
import { isInIgnoredFolder } from "./changes/changes";
import type { ChangedFile } from "./changes/file";
import { SAVE_MS } from "./changes/half-saved";
import { ChangeTracker } from "./changes/tracker";
import { EventQueue } from "./events/event-queue";
import { RefreshScheduler, type RefreshResult } from "./events/refresh-scheduler";
import { afterRefresh, EMPTY_NAVIGATION, type Navigation } from "./navigation/navigation";
import { newestChange } from "./navigation/newest-change";
import { atLine, followPosition, inHunk, step, type Position, type Step } from "./navigation/position";
import { openRepositoryToWatch } from "./open";
import { scarTarget, type ScarTarget } from "./scars/target";
import { isSameState, stateOf, type WatchState } from "./state";
import { UndoHistory, type LeftScar, type UndoOptions, type UndoRefused } from "./undo/history";
import { hunkChanged, prepareRevert, revertsLines } from "./undo/revert";
import { pathsOf, type UndoEntry } from "./undo/store";

export type WatchOptions = Omit<OpenOptions, "signal"> & BaselineChoice;

const REVERT_ATTEMPTS = 4;

/** The live view of one working tree. A host reports changed paths and keys, and draws `state`. */
export class Watch {
  state: WatchState;
  private navigation = EMPTY_NAVIGATION;
  private readonly events: EventQueue;
  private readonly tracker: ChangeTracker;
  private readonly history: UndoHistory;
  private readonly listeners = new Set<(state: WatchState) => void>();
  /** Refreshes and writes run one at a time. */
  private readonly enqueue = pLimit(1);
  private readonly scheduler = new RefreshScheduler(() => this.enqueue(() => this.update({ isEvent: true })));
  private isStopped = false;

  private constructor(
    readonly repository: Repository,
    private readonly shared: SharedState,
  ) {
    this.events = new EventQueue(repository);
    this.history = new UndoHistory(repository, shared);
    this.tracker = new ChangeTracker(repository, shared, this.events);
    this.state = stateOf(this.navigation, this.tracker, shared.seen, false);
  }

  static async start(folder: string, options: WatchOptions = {}): Promise<Watch> {
    const repository = await openRepositoryToWatch(folder, options);
    const watch = new Watch(repository, await SharedState.join(repository, options));
    await watch.catchUp();
    return watch;
  }

  /** Watch `repository.root` with all below it, and these folders without their subfolders. */
  get gitFolders(): string[] {
    return this.events.gitFolders.filter((folder) => existsSync(folder));
  }

  /** What the view shows, as a change to review. */
  get source(): Source {
    return { kind: "working-tree", since: this.state.baseline.id };
  }

  /** Whether this absolute path needs no watching: it is, or is in, the git directory or an ignored folder. */
  isIgnored(absolute: string): boolean {
    const path = pathFrom(this.repository.root, this.events.resolve(absolute));
    return isOutside(path) || /(^|\/)\.git(\/|$)/.test(path) || isInIgnoredFolder(this.tracker.changes, `${path}/`);
  }

  /** The path as the repository spells it, with links above the root resolved and the same drive letter. */
  resolve(absolute: string): string {
    return this.events.resolve(absolute);
  }

  /** Returns a function that removes the listener. */
  onChange(listener: (state: WatchState) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Takes the absolute path of any file or folder that was written, made or removed. The root means "all". */
  report(absolute: string): void {
    if (!this.isStopped && this.events.add(absolute)) {
      this.scheduler.request();
    }
  }

  /** Resolves when `state` reflects every reported path. With `isEvent`, it waits a moment for a save in progress. */
  async catchUp({ isEvent = false } = {}): Promise<void> {
    await this.enqueue(() => this.update({ isEvent }));
  }

  move(kind: Step): void {
    const { files, position } = this.navigation;
    this.show({ position: position && step(files, position, kind), isFollowing: !position, pausedAt: undefined });
  }

  /**
   * For a click, or a cursor moved by hand. Selecting the current position does nothing, so a host may echo it back.
   */
  select(path: string, line?: number, side: "before" | "after" = "after"): void {
    const { files, position: shown } = this.navigation;
    const file = files.find((it) => it.path === path);
    const isEcho = file === shown?.file && (line === undefined || (side === "after" && line === shown?.line));
    if (file && !isEcho) {
      const position = line === undefined ? inHunk(file) : atLine(file, line, side);
      this.show({ position, isFollowing: false, pausedAt: undefined });
    }
  }

  pause(): void {
    this.show({ isFollowing: false });
  }

  follow(): void {
    this.show({
      isFollowing: true,
      position: this.navigation.recentChanges[0] ?? this.navigation.position,
      pausedAt: undefined,
    });
  }

  toggleSeen({ hunk }: Position): Promise<void> {
    return this.enqueue(async () => {
      await this.shared.setSeen(hunk, !this.state.seen.has(hunk.id));
      this.show({});
    });
  }

  /** To HEAD, or to where HEAD left `base`. */
  resetBaseline(base?: string): Promise<void> {
    return this.enqueue(async () => {
      const old = this.shared.baseline;
      await this.shared.resetBaseline(base);
      if (!isDeepStrictEqual(old, this.shared.baseline)) {
        await this.history.addReset(old);
      }
      this.tracker.replacedBaseline = undefined;
      await this.update();
    });
  }

  /** Pass the position from when the key was pressed. `place` gets the line where that code is by now. */
  scar(position: Position, place: (target: ScarTarget) => Promise<LeftScar>): Promise<void> {
    return this.scarWith(async () => {
      const { path } = position.file;
      const file = await this.current(path);
      if (!file) {
        throw new KanzakiError("busy", t`${path} has no changes any more, so no scar was left.`);
      }
      return place(await scarTarget(this.repository, await followPosition(position, file)));
    });
  }

  /** Runs `act`, which leaves a scar, and adds the scar to the undo history. The view does not jump to that edit. */
  scarWith(act: () => Promise<LeftScar>): Promise<void> {
    return this.enqueue(async () => {
      const scar = await act();
      await this.history.addScar(scar);
      await this.updateOwn([scar.path]);
    });
  }

  /** Pass the position that the user was asked about. */
  revert({ file: { path, oldPath }, hunk: chosen }: Position): Promise<void> {
    const { id } = chosen;
    return this.enqueue(async () => {
      // An agent may be writing another part of the file, or be halfway through saving it.
      for (let attempt = 1; !(await this.tryRevert(path, id)); attempt++) {
        if (attempt === REVERT_ATTEMPTS) {
          throw hunkChanged(path);
        }
        await sleep(SAVE_MS);
      }
      const wasSeen = this.state.seen.has(id);
      await this.updateOwn(oldPath === undefined ? [path] : [path, oldPath]);
      // If the agent makes the same change again, it should show as unseen.
      if (wasSeen) {
        await this.shared.setSeen(chosen, false);
        this.show({});
      }
    });
  }

  /** Adds a scar that was left outside the view to the undo history. */
  remember(scar: LeftScar): void {
    // A failure here loses only the undo. The scar can still be resolved.
    this.enqueue(() => this.history.addScar(scar).then(() => this.show({}))).catch(() => undefined);
  }

  /** Undoes the last scar, revert or reset of any watcher, and returns it. The view moves to a restored hunk. */
  undo(options: UndoOptions = {}): Promise<UndoEntry> {
    return this.enqueue(async () => {
      const entry = await this.history.undoLast(options).finally(() => this.show({}));
      if (entry.kind === "baseline") {
        await this.update();
        return entry;
      }
      const previous = this.tracker.changes;
      await this.updateOwn(pathsOf(entry));
      const restored = this.navigation.files.filter((file) => entry.kind !== "scar" && file.path === entry.path);
      const position = newestChange(this.repository.root, previous, restored, []);
      this.show(position ? { position, pausedAt: undefined } : {});
      return entry;
    });
  }

  /** Lets the next undo take the entry before the one that was refused. */
  skipUndo(refusal: UndoRefused): Promise<void> {
    return this.enqueue(() => this.history.skip(refusal));
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.listeners.clear();
    await this.enqueue(() => this.shared.leave());
  }

  /** False if the hunk is not there, or the file changed before the write. */
  private async tryRevert(path: string, id: string): Promise<boolean> {
    const file = await this.current(path);
    const hunk = file?.hunks.find((candidate) => candidate.id === id);
    if (!file || !hunk) {
      return false;
    }
    return closingRejects(this.repository, { path, range: revertsLines(file) ? hunk.after : undefined }, async () =>
      this.history.revert(await prepareRevert(this.repository, file, hunk)),
    );
  }

  /** The file as it is on disk, even if its event has not come yet. */
  private async current(path: string): Promise<ChangedFile | undefined> {
    const { root } = this.repository;
    const known = this.tracker.changes.files.get(path);
    if (!known || !isSame(known.sides.disk, readDisk(root, path, MAX_FILE_BYTES))) {
      this.events.add(join(root, path));
      await this.update();
    }
    return this.tracker.changes.files.get(path);
  }

  private async updateOwn(paths: string[]): Promise<void> {
    paths.forEach((path) => this.events.add(join(this.repository.root, path)));
    await this.update({ ownPath: paths[0] });
  }

  private async update({ ownPath, isEvent }: { ownPath?: string; isEvent?: boolean } = {}): Promise<RefreshResult> {
    const { tracker } = this;
    const previous = tracker.changes;
    const paths = this.isStopped ? 0 : await (isEvent ? tracker.updateWhenSaved() : tracker.update());
    const { files } = this.navigation;
    this.show(afterRefresh(this.navigation, this.repository.root, previous, tracker.changes, ownPath));
    return { paths, foundChange: files !== this.navigation.files };
  }

  private show(change: Partial<Navigation>): void {
    this.navigation = { ...this.navigation, ...change };
    const state = stateOf(this.navigation, this.tracker, this.shared.seen, !this.history.isEmpty, this.state);
    if (!isSameState(state, this.state)) {
      this.state = state;
      this.listeners.forEach((listener) => listener(state));
    }
  }
}
