import * as vscode from "vscode";
import type { Position } from "../../core/watch/position";
import { Scroll } from "./scroll";

/** Puts the diff's cursor at the view's position, and tells those moves from the user's. */
export class Cursor implements vscode.Disposable {
  private readonly scroll = new Scroll();
  private placed: { editor: vscode.TextEditor; position: Position } | undefined;
  /** Moves of the cursor whose events are still to come. */
  private echoes = 0;

  /** Only when the position has moved, or else each refresh would undo the user's scrolling and selection. */
  place(editor: vscode.TextEditor, position: Position, isFollowing: boolean): void {
    const last = this.placed?.editor === editor ? this.placed.position : undefined;
    if (position === last) {
      return;
    }
    this.placed = { editor, position };
    const hasNewText = last?.file !== position.file;
    // Word of where new text has pushed the cursor may not have come yet.
    if (!last || lineOf(editor) !== position.line || (hasNewText && editor.selection.isEmpty)) {
      void this.send(editor, position.line);
    }
    const hasScrolledAway = !isFollowing && last !== undefined && hasNewText && !isInView(editor, last.line);
    if (!hasScrolledAway) {
      this.scroll.hold(editor, position.line, hasNewText);
    }
  }

  /** The editor is about to show another file. */
  forget(): void {
    this.placed = undefined;
    this.scroll.release();
  }

  /** An event of no kind comes from new text. One from a command is ours, or is Find or Go to Line. */
  isMovedByUser({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): boolean {
    const isSettled = this.echoes === 0 && this.placed?.editor === textEditor;
    return kind !== undefined && (isSettled || kind !== vscode.TextEditorSelectionChangeKind.Command);
  }

  dispose(): void {
    this.scroll.dispose();
  }

  private async send(editor: vscode.TextEditor, line: number): Promise<void> {
    editor.selection = cursorAt(line);
    this.echoes++;
    // The editor answers in order, so the events of this move, and of its own jump in a new diff, come first.
    await vscode.commands.executeCommand("noop");
    this.echoes--;

    // A move of the user's may have crossed this one. Keys must act where the cursor is seen.
    const wanted = this.placed?.editor === editor ? this.placed.position.line : line;
    if (this.echoes === 0 && wanted !== line && wanted !== lineOf(editor)) {
      await this.send(editor, wanted);
    }
  }
}

function isInView({ visibleRanges, document }: vscode.TextEditor, line: number): boolean {
  const index = Math.min(line, document.lineCount) - 1;
  return visibleRanges.some(({ start, end }) => start.line <= index && index <= end.line);
}

function lineOf({ selection }: vscode.TextEditor): number {
  return selection.active.line + 1;
}

function cursorAt(line: number): vscode.Selection {
  return new vscode.Selection(line - 1, 0, line - 1, 0);
}
