import { existsSync } from "node:fs";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import pLimit from "p-limit";
import { MAX_FILE_BYTES } from "../git/content/read";
import type { OpenOptions, Repository } from "../git/repository";
import { isSame, readDisk } from "../storage/disk";
import { KanzakiError } from "../system/error";
import { isOutside, pathFrom } from "../system/files";
import { SharedState } from "./baseline/shared-state";
import { isInIgnoredFolder } from "./changes/changes";
import type { ChangedFile } from "./changes/file";
import { ChangeTracker } from "./changes/tracker";
import { EventQueue } from "./events/event-queue";
import { RefreshScheduler, type RefreshResult } from "./events/refresh-scheduler";
import { afterRefresh, EMPTY_NAVIGATION, type Navigation } from "./navigation/navigation";
import { newestChange } from "./navigation/newest-change";
import { atLine, followPosition, inHunk, step, type Position, type Step } from "./navigation/position";
import { openRepositoryToWatch } from "./open";
import { scarTarget, type ScarTarget } from "./scars/target";
import { isSameState, stateOf, type WatchState } from "./state";
import { UndoHistory, type LeftScar } from "./undo/history";
import { hunkChanged, prepareRevert } from "./undo/revert";
import type { UndoEntry } from "./undo/store";

export interface WatchOptions extends Omit<OpenOptions, "signal"> {
  /** Keeps the stored baseline, as after a reload. Otherwise it is HEAD, unless someone else is watching. */
  resume?: boolean;
}

/** The live view of one working tree. A host reports changed paths and keys, and draws `state`. */
export class Watch {
  state: WatchState;
  private view = EMPTY_NAVIGATION;
  private readonly inbox: EventQueue;
  private readonly tracker: ChangeTracker;
  private readonly history: UndoHistory;
  private readonly listeners = new Set<(state: WatchState) => void>();
  /** Refreshes and writes take turns. */
  private readonly inTurn = pLimit(1);
  private readonly pacer = new RefreshScheduler(() => this.inTurn(() => this.update({ isEvent: true })));
  private isStopped = false;

  private constructor(
    readonly repository: Repository,
    private readonly shared: SharedState,
  ) {
    this.inbox = new EventQueue(repository);
    this.history = new UndoHistory(repository);
    this.tracker = new ChangeTracker(repository, shared, this.inbox);
    this.state = stateOf(this.view, this.tracker, shared.seen, false);
  }

  static async start(folder: string, { resume = false, ...options }: WatchOptions = {}): Promise<Watch> {
    const repository = await openRepositoryToWatch(folder, options);
    const watch = new Watch(repository, await SharedState.join(repository, resume));
    await watch.catchUp();
    return watch;
  }

  /** Watch `repository.root` with all below it, and these folders without their subfolders. */
  get gitFolders(): string[] {
    return this.inbox.gitFolders.filter((folder) => existsSync(folder));
  }

  /** Whether the watcher of the root may leave out this absolute path: git's folder, an ignored one, or in one. */
  isIgnored(absolute: string): boolean {
    const path = pathFrom(this.repository.root, this.inbox.resolve(absolute));
    return isOutside(path) || /(^|\/)\.git(\/|$)/.test(path) || isInIgnoredFolder(this.tracker.changes, `${path}/`);
  }

  /** The same path as the repository spells it: by no link above the root, and with its own drive letter. */
  resolve(absolute: string): string {
    return this.inbox.resolve(absolute);
  }

  /** Returns the function that ends it. */
  onChange(listener: (state: WatchState) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Takes the absolute path of any file or folder that was written, made or removed. The root means "all". */
  report(absolute: string): void {
    if (!this.isStopped && this.inbox.add(absolute)) {
      this.pacer.request();
    }
  }

  /** Resolves when `state` holds all that was reported. With `isEvent`, a save that is under way gets a moment. */
  async catchUp({ isEvent = false } = {}): Promise<void> {
    await this.inTurn(() => this.update({ isEvent }));
  }

  move(kind: Step): void {
    const { files, position } = this.view;
    this.show({ position: position && step(files, position, kind), isFollowing: !position, parked: undefined });
  }

  /** A click, or a cursor moved by hand. The place that is shown already changes nothing, so a host may echo it. */
  select(path: string, line?: number, side: "before" | "after" = "after"): void {
    const { files, position: shown } = this.view;
    const file = files.find((it) => it.path === path);
    const isEcho = file === shown?.file && (line === undefined || (side === "after" && line === shown?.line));
    if (file && !isEcho) {
      const position = line === undefined ? inHunk(file) : atLine(file, line, side);
      this.show({ position, isFollowing: false, parked: undefined });
    }
  }

  pause(): void {
    this.show({ isFollowing: false });
  }

  follow(): void {
    this.show({ isFollowing: true, position: this.view.trail[0] ?? this.view.position, parked: undefined });
  }

  toggleSeen({ hunk }: Position): Promise<void> {
    return this.inTurn(async () => {
      await this.shared.setSeen(hunk.id, !this.state.seen.has(hunk.id));
      this.show({});
    });
  }

  resetBaseline(): Promise<void> {
    return this.inTurn(async () => {
      await this.shared.resetBaseline();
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

  /** Leaves a scar some other way, in its turn. The result can be undone, and is not followed as news. */
  scarWith(act: () => Promise<LeftScar>): Promise<void> {
    return this.inTurn(async () => {
      const scar = await act();
      await this.history.addScar(scar);
      await this.updateOwn(scar.path);
    });
  }

  /** Pass the position that the user was asked about. */
  revert({ file: { path }, hunk: { id } }: Position): Promise<void> {
    return this.inTurn(async () => {
      const file = await this.current(path);
      const hunk = file?.hunks.find((candidate) => candidate.id === id);
      if (!file || !hunk || !(await this.history.revert(await prepareRevert(this.repository, file, hunk)))) {
        throw hunkChanged(path);
      }
      await this.updateOwn(path);
      // If the agent makes the same change again, that is news.
      if (this.state.seen.has(id)) {
        await this.shared.setSeen(id, false);
        this.show({});
      }
    });
  }

  /** For a scar that was left outside the view. */
  remember(scar: LeftScar): void {
    // The scar itself is safe. If the history cannot be written, the scar is resolved like any other.
    this.inTurn(() => this.history.addScar(scar).then(() => this.show({}))).catch(() => undefined);
  }

  /** Takes back the last scar or revert, whoever made it, and says which that was. It shows a hunk that is back. */
  undo(): Promise<Pick<UndoEntry, "kind" | "path">> {
    return this.inTurn(async () => {
      const { kind, path } = await this.history.undoLast().finally(() => this.show({}));
      const previous = this.tracker.changes;
      await this.updateOwn(path);
      const restored = this.view.files.filter((file) => kind !== "scar" && file.path === path);
      const position = newestChange(this.repository.root, previous, restored, []);
      this.show(position ? { position, parked: undefined } : {});
      return { kind, path };
    });
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.listeners.clear();
    await this.inTurn(() => this.shared.leave());
  }

  /** The file as it is on disk, even if its event has not come yet. */
  private async current(path: string): Promise<ChangedFile | undefined> {
    const { root } = this.repository;
    const known = this.tracker.changes.files.get(path);
    if (!known || !isSame(known.sides.disk, readDisk(root, path, MAX_FILE_BYTES))) {
      this.inbox.add(join(root, path));
      await this.update();
    }
    return this.tracker.changes.files.get(path);
  }

  private async updateOwn(path: string): Promise<void> {
    this.inbox.add(join(this.repository.root, path));
    await this.update({ ownPath: path });
  }

  private async update({ ownPath, isEvent }: { ownPath?: string; isEvent?: boolean } = {}): Promise<RefreshResult> {
    const { tracker } = this;
    const previous = tracker.changes;
    const paths = this.isStopped ? 0 : await (isEvent ? tracker.updateWhenSaved() : tracker.update());
    const { files } = this.view;
    this.show(afterRefresh(this.view, this.repository.root, previous, tracker.changes, ownPath));
    return { paths, foundChange: files !== this.view.files };
  }

  private show(change: Partial<Navigation>): void {
    this.view = { ...this.view, ...change };
    const state = stateOf(this.view, this.tracker, this.shared.seen, !this.history.isEmpty, this.state);
    if (!isSameState(state, this.state)) {
      this.state = state;
      this.listeners.forEach((listener) => listener(state));
    }
  }
}
