import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Live, Shown } from "../../core/live/live";
import type { Services } from "../services";
import { Cursor } from "./cursor";
import { Documents } from "./documents";
import { Marks } from "./marks";
import { ScarMarks } from "./scar-marks";
import { centre, reveal } from "./scroll";
import { editorsOf, sideOf } from "./sides";

/** Lets the editor paint a large new text, or its colours and its old side would get ahead of that. */
const PAINT_MS = 50;

/** Keeps the diff editor at the view's position, and the position at the user's cursor. It never moves the focus. */
export class LiveDiff implements vscode.Disposable {
  private readonly documents = new Documents();
  private readonly cursor = new Cursor();
  private readonly marks = new Marks();
  private readonly scarMarks: ScarMarks;
  private readonly parts: vscode.Disposable;
  /** What the documents hold, which is behind the view while a text is on its way. */
  private onScreen: Shown | undefined;
  /** Another file is on its way, whose text and wrapping may each move the line or leave the old side behind. */
  private isArriving = false;
  private isStale = false;
  private isDrawing = false;
  private isDisposed = false;

  constructor(
    private readonly live: Live,
    private readonly services: Services,
    private readonly onDrawn: () => void,
  ) {
    this.scarMarks = new ScarMarks(live.watch.repository, services);
    this.parts = vscode.Disposable.from(
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.window.onDidChangeTextEditorSelection((event) => this.takeCursor(event)),
      this.documents,
      this.cursor,
      this.marks,
      this.scarMarks,
    );
  }

  /** What a key points at: where the keys before it led, but never a file that following has yet to show. */
  async pointed(): Promise<Shown | undefined> {
    const shown = await this.live.pointed();
    return this.live.isFollowing && keyOf(shown) !== keyOf(this.onScreen) ? this.onScreen : shown;
  }

  draw(): void {
    this.isStale = true;
    if (!this.isDrawing) {
      void this.catchUp();
    }
  }

  dispose(): void {
    this.isDisposed = true;
    this.parts.dispose();
  }

  private async catchUp(): Promise<void> {
    this.isDrawing = true;
    while (this.isStale && !this.isDisposed) {
      this.isStale = false;
      await this.show(this.live.shown).catch((error: unknown) => this.services.log.warn(String(error)));
    }
    this.isDrawing = false;
  }

  private async show(shown: Shown | undefined): Promise<void> {
    const isAnother = keyOf(shown) !== keyOf(this.onScreen);
    if (isAnother) {
      this.isArriving = true;
      this.cursor.forget();
      this.marks.clearName();
      await this.documents.stopWrappingFor(shown);
    }
    const isFinal = await this.fill(shown, isAnother);
    if (this.isDisposed) {
      return;
    }

    this.isStale ||= !isFinal;
    this.onScreen = shown;
    const editors = editorsOf("after");
    const editor = editors.find((it) => it === vscode.window.activeTextEditor) ?? editors[0];
    if (shown && editor) {
      this.cursor.place(editor, shown.position, this.live.isFollowing);
    }
    this.marks.draw(shown, this.live.note, this.live.watch.state.seen);
    this.scarMarks.draw(shown, isAnother);
    this.onDrawn();
    if (isAnother && !isFinal) {
      await sleep(PAINT_MS);
    }
    await this.documents.colour(shown);
    if (this.isArriving && isFinal && shown && editor) {
      this.isArriving = false;
      centre(editor, shown.position.line);
    }
  }

  private async fill(shown: Shown | undefined, isAnother: boolean): Promise<boolean> {
    const scroll = () => {
      if ((isAnother || this.live.isFollowing) && shown && shown.position.file !== this.onScreen?.position.file) {
        const { line } = shown.position;
        editorsOf("after").forEach(
          (editor) => line <= editor.document.lineCount && (isAnother ? centre : reveal)(editor, line),
        );
      }
    };
    const [before, after] = [this.documents.fill("before", shown), this.documents.fill("after", shown)];
    // Scrolling ahead of the text saves a trip to the editor and back, unless the old text is too short for it.
    scroll();
    return (await Promise.all([after.finally(scroll), before])).every(Boolean);
  }

  private takeCursor(event: vscode.TextEditorSelectionChangeEvent): void {
    const side = sideOf(event.textEditor.document.uri);
    const key = keyOf(this.onScreen);
    const [selection] = event.selections;
    // A move in a file that the view has just left says nothing of the next one.
    if (side && selection && key !== undefined && key === keyOf(this.live.shown) && this.cursor.isMovedByUser(event)) {
      void this.live.select(key, selection.active.line + 1, side);
    }
  }
}

function keyOf(shown: Shown | undefined): string | undefined {
  return shown?.operation?.id ?? shown?.position.file.path;
}
