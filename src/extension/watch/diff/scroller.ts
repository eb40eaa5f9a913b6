import * as vscode from "vscode";
import type { Position } from "../../../core/watch";

/** About half a screen. */
const MARGIN_LINES = 15;

/** Brings the cursor's line into view. */
export class Scroller implements vscode.Disposable {
  private last: Position | undefined;
  /** A line that VS Code is about to scroll away from. See `leavesTallGap`. */
  private atRisk: { editor: vscode.TextEditor; line: number; wasInView: boolean } | undefined;
  private readonly listener = vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
    this.checkScroll(textEditor);
  });

  reveal(editor: vscode.TextEditor, position: Position): void {
    const { line } = position;
    const isAtRisk = this.last !== undefined && leavesTallGap(this.last, position);
    this.atRisk = isAtRisk ? { editor, line, wasInView: isInView(editor, line) } : undefined;
    this.last = position;
    revealLine(editor, line);
  }

  dispose(): void {
    this.listener.dispose();
  }

  /** Only the first scroll after the line came into view is checked. */
  private checkScroll(editor: vscode.TextEditor): void {
    if (this.atRisk?.editor !== editor) {
      return;
    }
    const { line, wasInView } = this.atRisk;
    if (wasInView) {
      this.atRisk = undefined;
      revealLine(editor, line);
    } else {
      this.atRisk.wasInView = isInView(editor, line);
    }
  }
}

export function isInView({ visibleRanges, document }: vscode.TextEditor, line: number): boolean {
  const index = Math.min(line, document.lineCount) - 1;
  return visibleRanges.some(({ start, end }) => start.line <= index && index <= end.line);
}

/**
 * The gaps for one file's removed lines stay until VS Code has compared the next file. If they are taller than the text
 * below the cursor, closing them scrolls the cursor out of view.
 */
function leavesTallGap(from: Position, { file, line }: Position): boolean {
  return from.file.removed - file.removed > file.lineCount - line + MARGIN_LINES;
}

function revealLine(editor: vscode.TextEditor, line: number): void {
  const range = new vscode.Range(line - 1, 0, line - 1, 0);
  // The two sides scroll together, so the first call may get no further than the end of a shorter old side.
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
