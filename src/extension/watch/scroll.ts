import * as vscode from "vscode";

/** How long the editor may take to compare two new texts, on a busy machine. */
const SETTLING_MS = 3000;
/** A turn of the wheel scrolls by fewer lines. */
const LEAP = 12;

/**
 * Brings a line into view. Until the diff editor has laid out a new text it may scroll far away by itself,
 * so for a moment such a leap is undone. The user's scrolling, which goes by small steps, is left alone.
 */
export class Scroll implements vscode.Disposable {
  private held: { editor: vscode.TextEditor; line: number; until: number; top?: number } | undefined;
  private readonly listener = vscode.window.onDidChangeTextEditorVisibleRanges((event) => this.check(event));

  hold(editor: vscode.TextEditor, line: number, hasNewText: boolean): void {
    const until = hasNewText ? Date.now() + SETTLING_MS : (this.held?.until ?? 0);
    this.held = { editor, line, until };
    reveal(editor, line);
  }

  release(): void {
    this.held = undefined;
  }

  dispose(): void {
    this.listener.dispose();
  }

  private check({ textEditor, visibleRanges }: vscode.TextEditorVisibleRangesChangeEvent): void {
    const { held } = this;
    const [top, bottom] = [visibleRanges[0]?.start.line, visibleRanges.at(-1)?.end.line];
    if (held?.editor !== textEditor || Date.now() > held.until || top === undefined || bottom === undefined) {
      return;
    }
    const isLeap = held.top === undefined || Math.abs(held.top - top) > LEAP;
    const isInView = top < held.line && held.line <= bottom + 1;
    if (!isInView && isLeap) {
      reveal(textEditor, held.line);
    }
    held.top = isInView || !isLeap ? top : undefined;
  }
}

export function reveal(editor: vscode.TextEditor, line: number): void {
  // A shorter text on the other side pulls this one back as it reaches its own end, but only once.
  editor.revealRange(startOf(line), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  editor.revealRange(startOf(line), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** By way of another place, since the other side catches up only when this one moves. */
export function centre(editor: vscode.TextEditor, line: number): void {
  editor.revealRange(startOf(line), vscode.TextEditorRevealType.AtTop);
  editor.revealRange(startOf(line), vscode.TextEditorRevealType.InCenter);
}

function startOf(line: number): vscode.Range {
  return new vscode.Range(line - 1, 0, line - 1, 0);
}
