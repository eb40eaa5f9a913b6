import * as vscode from "vscode";
import type { Position } from "../../../core/watch";

/** A line that cannot be shown must not keep the user from scrolling. */
const MOST_TRIES = 3;

interface Target {
  editor: vscode.TextEditor;
  line: number;
  hasArrived: boolean;
  /** The text was replaced, so the editor may still lose its place while it lays the diff out. */
  isNewLayout: boolean;
  tries: number;
}

/** Brings the cursor's line into view. No request to scroll is taken for granted: it goes by what the editor reports. */
export class Scroller implements vscode.Disposable {
  private last: Position["file"] | undefined;
  private target: Target | undefined;
  private readonly listener = vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
    if (this.target?.editor === textEditor) {
      this.check(this.target);
    }
  });

  reveal(editor: vscode.TextEditor, { file, line }: Position): void {
    const { last = file } = this;
    const isNewLayout = last.path !== file.path || last.before !== file.before || last.removed > file.removed;
    this.last = file;
    this.request({ editor, line, isNewLayout, hasArrived: isInView(editor, line), tries: 1 });
  }

  dispose(): void {
    this.listener.dispose();
  }

  /** Once the line was in view, scrolling is the user's. Only a first move to the very top or bottom is taken back. */
  private check(target: Target): void {
    const { editor, line, hasArrived, isNewLayout, tries } = target;
    if (isInView(editor, line)) {
      target.hasArrived = true;
    } else if (hasArrived ? isNewLayout && isAtEitherEnd(editor) : tries < MOST_TRIES) {
      this.request({ editor, line, isNewLayout: isNewLayout && !hasArrived, hasArrived: false, tries: tries + 1 });
    } else {
      this.target = undefined;
    }
  }

  private request(target: Target): void {
    this.target = target;
    const range = new vscode.Range(target.line - 1, 0, target.line - 1, 0);
    target.editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}

export function isInView({ visibleRanges, document }: vscode.TextEditor, line: number): boolean {
  const index = Math.min(line, document.lineCount) - 1;
  return visibleRanges.some(({ start, end }) => start.line <= index && index <= end.line);
}

function isAtEitherEnd({ visibleRanges, document }: vscode.TextEditor): boolean {
  const top = visibleRanges[0]?.start.line;
  return top === 0 || top === document.lineCount - 1;
}
