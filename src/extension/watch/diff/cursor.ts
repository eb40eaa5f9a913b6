import * as vscode from "vscode";
import type { Position } from "../../../core/watch";
import { isInView, Scroller } from "./scroller";

/** Moves the diff's cursor to the view's position, and tells those moves from the user's. */
export class Cursor implements vscode.Disposable {
  private readonly scroller = new Scroller();
  private placed: { editor: vscode.TextEditor; position: Position } | undefined;
  /** The moves that we made and that VS Code has not yet reported back, oldest first. */
  private ownMoves: vscode.Selection[] = [];

  /** Does nothing if the position is the same, so a redraw keeps the user's scrolling and selection. */
  place(editor: vscode.TextEditor, position: Position, isFollowing: boolean): void {
    const last = this.placed?.editor === editor ? this.placed.position : undefined;
    if (position === last) {
      return;
    }
    this.placed = { editor, position };

    const cursor = new vscode.Selection(position.line - 1, 0, position.line - 1, 0);
    const hasNewText = last?.file !== position.file;
    // New text may have pushed the cursor, and `editor.selection` may not show that yet.
    if (!last || editor.selection.start.line !== cursor.start.line || (hasNewText && editor.selection.isEmpty)) {
      this.ownMoves.push(cursor);
      editor.selection = cursor;
    }
    const hasScrolledAway = !isFollowing && last !== undefined && hasNewText && !isInView(editor, last.line);
    if (!hasScrolledAway) {
      this.scroller.reveal(editor, position);
    }
  }

  /** Call it before the editor shows another file. */
  reset(): void {
    this.placed = undefined;
  }

  /** Call it once for every selection event. */
  isMovedByUser({ selections, kind }: vscode.TextEditorSelectionChangeEvent): boolean {
    // New text moves the cursor with no kind. Find, Go to Line and our own moves all have the kind Command.
    if (kind === undefined) {
      return false;
    }
    const isCommand = kind === vscode.TextEditorSelectionChangeKind.Command;
    const own = isCommand ? this.ownMoves.findIndex((move) => selections[0]?.isEqual(move)) : -1;
    this.ownMoves = own < 0 ? [] : this.ownMoves.slice(own + 1);
    return own < 0;
  }

  dispose(): void {
    this.scroller.dispose();
  }
}
