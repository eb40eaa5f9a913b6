import * as vscode from "vscode";
import type { Live, Shown } from "../../../core/watch";
import { Batch } from "../../batch";
import { isReplyBox } from "../../comment-threads";
import type { Services } from "../../services";
import { FindingDecorations } from "../decorations/findings";
import { HunkDecorations } from "../decorations/hunks";
import { ScarDecorations } from "../decorations/scars";
import { DiffAnswers } from "./answers";
import { Cursor } from "./cursor";
import type { LiveFileSystem } from "./file-system";
import { languageOf, setLanguage, wrapsIn } from "./language";
import { editorsOf, sideOf, SIDES } from "./sides";
import { isTabActive } from "./tab";

/** Keeps the diff editor at the view's position, and the position at the user's cursor. It never moves the focus. */
export class LiveDiff implements vscode.Disposable {
  private readonly cursor = new Cursor();
  private readonly hunks = new HunkDecorations();
  private readonly scars: ScarDecorations;
  private readonly findings: FindingDecorations;
  private readonly answers: DiffAnswers;
  private readonly drawing: Batch;
  private readonly parts: vscode.Disposable;
  /** What the editor shows. It is behind `live.shown` until VS Code has read the new text. */
  private onScreen: Shown | undefined;
  private isDisposed = false;

  constructor(
    private readonly live: Live,
    private readonly files: LiveFileSystem,
    services: Pick<Services, "commentThreads" | "log" | "placements" | "results" | "scars" | "thread">,
  ) {
    this.scars = new ScarDecorations(live.watch.repository, services);
    this.findings = new FindingDecorations(services);
    this.answers = new DiffAnswers(services);
    this.drawing = new Batch(0, () => this.show(live.shown), services.log);
    this.parts = vscode.Disposable.from(
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.window.onDidChangeTextEditorSelection((event) => this.followCursor(event)),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.pauseForReply(editor.document)),
      this.drawing,
      this.cursor,
      this.hunks,
      this.scars,
      this.findings,
      this.answers,
    );
  }

  /** What a key acts on: where the keys before it led. While following, never a file that is not on screen yet. */
  async target(): Promise<Shown | undefined> {
    const shown = await this.live.pointed();
    return this.live.isFollowing && idOf(shown) !== idOf(this.onScreen) ? this.onScreen : shown;
  }

  draw(): void {
    this.drawing.add();
  }

  dispose(): void {
    this.isDisposed = true;
    this.parts.dispose();
  }

  private async show(shown: Shown | undefined): Promise<void> {
    const language = await languageOf(shown);
    if (idOf(shown) !== idOf(this.onScreen)) {
      this.cursor.reset();
      this.hunks.clearFileName();
      this.scars.clear();
      this.findings.clear();
      this.answers.draw(undefined);
    }

    await Promise.all([
      // A language that wraps lines waits for its own text. The old one may be long, and wrapping that is slow.
      wrapsIn(language) ? undefined : setLanguage(language),
      ...SIDES.map((side) => this.files.write(side, shown?.position.file[side] ?? "")),
    ]);
    this.onScreen = shown;
    // A change of language can scroll the editor, so it comes before the cursor.
    await setLanguage(language);

    if (!this.isDisposed) {
      this.placeCursor(shown);
      this.hunks.draw(shown, this.live.note, this.live.watch.state.seen);
      this.scars.draw(shown);
      this.findings.draw(shown);
      this.answers.draw(shown);
    }
  }

  private placeCursor(shown: Shown | undefined): void {
    const editors = editorsOf("after");
    const editor = editors.find((it) => it === vscode.window.activeTextEditor) ?? editors[0];
    if (shown && editor) {
      this.cursor.place(editor, shown.position, this.live.isFollowing);
    }
  }

  /** Going on to another file would close the thread, and the rest of the reply would act as keys. */
  private pauseForReply(document: vscode.TextDocument): void {
    if (isReplyBox(document.uri) && isTabActive()) {
      void this.live.pause();
    }
  }

  private followCursor(event: vscode.TextEditorSelectionChangeEvent): void {
    const side = sideOf(event.textEditor.document.uri);
    const [selection] = event.selections;
    const id = idOf(this.onScreen);
    // If the view has gone on to another file, this line number belongs to the old one.
    if (side && this.cursor.isMovedByUser(event) && selection && id !== undefined && id === idOf(this.live.shown)) {
      void this.live.select(id, selection.start.line + 1, side);
    }
  }
}

/** The id of its row in the list: a file's path, or an operation's id. */
export function idOf(shown: Shown | undefined): string | undefined {
  return shown?.operation?.id ?? shown?.position.file.path;
}
