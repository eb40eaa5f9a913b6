import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Position } from "../../core/watch/position";

const REVEALS = { most: 20, pauseMs: 25 };

/** Puts the diff's cursor at the view's position, and tells those moves from the user's. */
export class Cursor {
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
    const isCarriedAlong = !isFollowing && last !== undefined && hasNewText;
    if (!isCarriedAlong) {
      void this.bringIntoView(editor, position.line);
    }
  }

  /** For when the editor shows another file, or is done with. */
  forget(): void {
    this.placed = undefined;
  }

  /** An event of no kind comes from new text. One from a command is ours, or is Find or Go to Line. */
  isMovedByUser({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): boolean {
    const isSettled = this.echoes === 0 && this.placed?.editor === textEditor;
    return kind !== undefined && (isSettled || kind !== vscode.TextEditorSelectionChangeKind.Command);
  }

  /** The sides scroll together, and until the editor has compared their new texts the shorter one may pull back. */
  private async bringIntoView(editor: vscode.TextEditor, line: number): Promise<void> {
    const isWanted = () => this.placed?.editor === editor && this.placed.position.line === line;
    for (let count = 0; count < REVEALS.most && isWanted(); count++) {
      reveal(editor, line);
      await eventsSoFar();
      if (editor.visibleRanges.some(({ start, end }) => start.line < line && line <= end.line + 1)) {
        return;
      }
      await sleep(count * REVEALS.pauseMs);
    }
  }

  private async send(editor: vscode.TextEditor, line: number): Promise<void> {
    editor.selection = cursorAt(line);
    this.echoes++;
    await eventsSoFar();
    this.echoes--;

    // A move of the user's may have crossed this one. Keys must act where the cursor is seen.
    const wanted = this.placed?.editor === editor ? this.placed.position.line : line;
    if (this.echoes === 0 && wanted !== line && wanted !== lineOf(editor)) {
      await this.send(editor, wanted);
    }
  }
}

export function reveal(editor: vscode.TextEditor, line: number): void {
  editor.revealRange(cursorAt(line), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** The editor answers in order, so the events of all that it was told before come first. */
async function eventsSoFar(): Promise<void> {
  await vscode.commands.executeCommand("noop");
}

function lineOf({ selection }: vscode.TextEditor): number {
  return selection.active.line + 1;
}

function cursorAt(line: number): vscode.Selection {
  return new vscode.Selection(line - 1, 0, line - 1, 0);
}
