import { Live, type Operation, type Shown, type ChangedFile } from "../../../core/watch";
import type { WorktreeList } from "../../../core/worktrees/worktree-list";
import { Answers } from "./answers";
import { labelOf, type Command } from "./config/bindings";
import type { Config } from "./config/config";
import type { Palette } from "./config/palette";
import { Cursor, type CursorRows } from "./cursor";
import { MarkFinder, type Marks } from "./marks";
import type { Page } from "./page";
import { Reviewer } from "./review/reviewer";
import type { LineEditor } from "./tty/line-editor";
import type { Terminal } from "./tty/terminal";

/** A message stays at least this long, unless a key is pressed. */
const READING_MS = 8000;

/** The terminal view's own state. The changes themselves are in `live`. */
export class View {
  readonly cursor: Cursor;
  readonly marks: MarkFinder;
  readonly reviewer: Reviewer;
  readonly answers: Answers;
  search: RegExp | undefined;
  /** The answer to the last key. */
  message: { text: string; isRefusal: boolean; time: number } | undefined;
  /** With no `editor`, one key answers it. */
  question: { text: string; editor?: LineEditor } | undefined;
  /** A comment that was refused, so that it need not be typed again. */
  draft: string | undefined;
  page: Page | undefined;
  watchProblem: string | undefined;
  private nextRoot: string | undefined;

  constructor(
    readonly live: Live,
    readonly worktrees: WorktreeList,
    readonly terminal: Terminal,
    readonly config: Config,
  ) {
    this.cursor = new Cursor(live);
    this.marks = new MarkFinder(live, () => this.redraw());
    this.reviewer = new Reviewer(live.watch, () => this.redraw());
    this.answers = new Answers(live.watch, () => this.redraw());
    worktrees.follow(live.watch, () => this.redraw());
    live.onChange(() => {
      // "Nothing matches" may not be true any more.
      if (this.message && performance.now() - this.message.time > READING_MS) {
        this.message = undefined;
      }
      this.redraw();
    });
  }

  get palette(): Palette {
    return this.terminal.palette;
  }

  get entries(): (ChangedFile | Operation)[] {
    return this.live.isStream ? this.live.stream.state.operations : this.live.watch.state.files;
  }

  keyLabel(command: Command): string {
    return labelOf(this.config.keys[command][0]);
  }

  marksOf(shown: Shown): Marks {
    return this.marks.marksOf(shown, this.reviewer.last?.result);
  }

  cursorRows(shown: Shown): CursorRows {
    return this.cursor.rowsOf(shown, this.marksOf(shown));
  }

  /** Asks to go to another worktree once this key is handled. */
  switchTo(root: string | undefined): void {
    this.nextRoot = root === this.live.watch.repository.root ? undefined : root;
  }

  /** Starts to watch the worktree that `switchTo` named, if any. */
  async openNext(): Promise<Live | undefined> {
    const root = this.nextRoot;
    this.nextRoot = undefined;
    return root === undefined ? undefined : Live.start(root, await this.worktrees.optionsFor(root));
  }

  say(text: string, { isRefusal = false } = {}): void {
    this.message = { text, isRefusal, time: performance.now() };
  }

  redraw(): void {
    this.terminal.redraw();
  }
}
