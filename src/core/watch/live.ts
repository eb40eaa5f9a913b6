import { dirname } from "node:path";
import { t } from "@vscode/l10n";
import type { Wording } from "../scars";
import { KanzakiError } from "../system/error";
import { hiddenByReset } from "./baseline/hidden-by-reset";
import { bookmarkedLine, bookmarkOf, type Bookmark } from "./navigation/bookmark";
import type { Position, Step } from "./navigation/position";
import { nextStop, unreadLines, type Stops } from "./navigation/stops";
import { leaveScar } from "./scars/leave";
import { targetNow } from "./scars/target";
import type { Operation } from "./stream/operations";
import { Stream } from "./stream/stream";
import { Watch, type WatchOptions } from "./watch";
import { noteOn, resetQuestion, revertQuestion } from "./wording";

/** The diff that a host draws, and that a key acts on. It never changes, so it can be kept while a prompt is open. */
export interface Shown {
  root: string;
  position: Position;
  /** In stream mode, whose diff it is. */
  operation?: Operation;
}

/** The live view in both its modes: the changes since the baseline, and the stream of the agents' operations. */
export class Live {
  isStream = false;
  readonly stream: Stream;
  private readonly listeners = new Set<() => void>();

  private constructor(readonly watch: Watch) {
    this.stream = new Stream(watch.repository, () => this.announce());
    watch.onChange(() => this.announce());
  }

  static async start(folder: string, options?: WatchOptions): Promise<Live> {
    return new Live(await Watch.start(folder, options));
  }

  /** Watch the root with all below it, and these folders without their subfolders. */
  get gitFolders(): string[] {
    return [...this.watch.gitFolders, this.stream.folder];
  }

  get shown(): Shown | undefined {
    const { position } = this.mode.state;
    const { root } = this.watch.repository;
    return position && { root, position, operation: this.isStream ? this.stream.state.operation : undefined };
  }

  get isFollowing(): boolean {
    return this.mode.state.isFollowing;
  }

  /** Undefined while following. */
  get bookmark(): Bookmark | undefined {
    const { shown, isFollowing } = this;
    return shown && !isFollowing ? bookmarkOf(shown.position, shown.operation?.id) : undefined;
  }

  /** What the diff's lines cannot show, such as "This is a binary file." */
  get note(): string | undefined {
    const { position, operation } = this.shown ?? {};
    const note = position && noteOn(position.file);
    return note && (operation?.description ?? note);
  }

  /** The host shows it while it is set. */
  get warning(): string | undefined {
    return this.mode.state.problem ?? this.watch.state.notice;
  }

  onChange(listener: () => void): void {
    this.listeners.add(listener);
  }

  /** Takes the absolute path of any file or folder that was written, made or removed. The root means "all". */
  report(reported: string): void {
    this.watch.report(reported);
    // The log is read only while it is looked at.
    const absolute = this.isStream && this.watch.resolve(reported);
    if (absolute && (dirname(absolute) === this.stream.folder || absolute === this.watch.repository.root)) {
      void this.stream.refresh();
    }
  }

  /** `shown`, once earlier keys have finished moving the view. */
  async pointed(): Promise<Shown | undefined> {
    await this.stream.settled();
    return this.shown;
  }

  async toggleStream(): Promise<void> {
    this.isStream = !this.isStream;
    if (this.isStream) {
      await this.stream.refresh();
    } else {
      this.announce();
    }
  }

  async move(kind: Step): Promise<void> {
    await this.mode.move(kind);
  }

  /** Goes to the next stop among the changes, also from the stream. Returns whether there is one. */
  async seek(stopsIn: Stops, direction: 1 | -1): Promise<boolean> {
    const stop = await nextStop(this.watch.state, stopsIn, direction);
    if (stop) {
      this.watch.pause();
      this.watch.select(stop.path, stop.line);
    }
    if (stop && this.isStream) {
      await this.toggleStream();
    }
    return stop !== undefined;
  }

  /** Goes to the next hunk that is not marked as seen, or to the next of the `findings`, whichever comes first. */
  seekUnread(findings: Stops): Promise<boolean> {
    return this.seek(async (file) => [...unreadLines(file, this.watch.state.seen), ...(await findings(file))], 1);
  }

  /** A click, or a cursor moved by hand. `key` is a file's path, or in stream mode an operation's id. */
  async select(key: string, line?: number, side?: "before" | "after"): Promise<void> {
    await this.mode.select(key, line, side);
  }

  /** Pauses where an earlier view was paused. */
  async returnTo(bookmark: Bookmark): Promise<void> {
    if (bookmark.isStream !== this.isStream) {
      await this.toggleStream();
    }
    await this.pause();
    await this.select(bookmark.key, bookmarkedLine(bookmark, this.watch.state.files));
  }

  async pause(): Promise<void> {
    await this.mode.pause();
  }

  async follow(): Promise<void> {
    await this.mode.follow();
  }

  /** Stops following while the user answers a question about the view. */
  async whilePaused<Answer>(ask: () => PromiseLike<Answer>): Promise<Answer> {
    const { mode, isFollowing } = this;
    await mode.pause();
    try {
      return await ask();
    } finally {
      if (isFollowing) {
        await mode.follow();
      }
    }
  }

  /** The scar lands where that code is now. A host may `leave` it on another thread. */
  scar({ position, operation }: Shown, wording: Wording, leave = leaveScar): Promise<void> {
    const { repository } = this.watch;
    return operation
      ? this.watch.scarWith(async () => leave(repository, await targetNow(repository, position), wording))
      : this.watch.scar(position, (target) => leave(repository, target, wording));
  }

  /** Where that code is now: on disk, or in `unsavedText` if an editor has unsaved edits. */
  async lineToEdit({ position }: Shown, unsavedText?: string): Promise<number> {
    const { path, status } = position.file;
    if (status === "deleted") {
      throw new KanzakiError("bad-input", t`${path} was deleted, so there is no file to open.`);
    }
    return (await targetNow(this.watch.repository, position, unsavedText)).line;
  }

  /** Returns whether the user confirmed it. */
  async revert({ position, operation }: Shown, confirm: (question: string) => PromiseLike<boolean>): Promise<boolean> {
    if (operation) {
      throw new KanzakiError(
        "bad-input",
        t`Later work may build on an operation, so it is not reverted here. Tell the agent to revert it, or switch to the changes and revert the hunk.`,
      );
    }
    const isConfirmed = await this.whilePaused(() => confirm(revertQuestion(position)));
    if (isConfirmed) {
      await this.watch.revert(position);
    }
    return isConfirmed;
  }

  /** Asks first if unread work would leave the view. Returns whether it was reset. */
  async resetBaseline(confirm: (question: string) => PromiseLike<boolean>): Promise<boolean> {
    await this.watch.catchUp();
    const hidden = await hiddenByReset(this.watch.repository, this.watch.state);
    const isConfirmed = hidden.length === 0 || (await confirm(resetQuestion(hidden)));
    if (isConfirmed) {
      await this.watch.resetBaseline();
    }
    return isConfirmed;
  }

  async stop(): Promise<void> {
    this.listeners.clear();
    await this.watch.stop();
  }

  private get mode(): Watch | Stream {
    return this.isStream ? this.stream : this.watch;
  }

  private announce(): void {
    this.listeners.forEach((listener) => listener());
  }
}
