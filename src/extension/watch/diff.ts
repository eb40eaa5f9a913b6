import * as vscode from "vscode";
import type { Live } from "../../core/live/live";
import type { Position } from "../../core/watch/position";
import { sideOf, type Documents } from "./documents";
import { Marks } from "./marks";
import { LIVE_SCHEME } from "./names";
import { isTabOf, liveTabs, openTab } from "./tab";

/** Keeps the diff editor at the view's position, and the position at the user's cursor. */
export class LiveDiff implements vscode.Disposable {
  private readonly marks: Marks;
  private readonly listeners: vscode.Disposable;
  private opening: Promise<void> | undefined;
  private placed: { editor: vscode.TextEditor; position: Position } | undefined;
  /** Moves of the cursor whose events are still to come. */
  private echoes = 0;
  private isDisposed = false;

  constructor(
    private readonly live: Live,
    private readonly documents: Documents,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.marks = new Marks(live, () => this.draw(), log);
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.draw()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === LIVE_SCHEME && this.draw()),
      vscode.window.onDidChangeTextEditorSelection((event) => this.takeCursor(event)),
    );
  }

  /** Brings the diff to the front, with the keyboard in it. */
  async focus(): Promise<void> {
    while (this.opening) {
      await this.opening;
    }
    await this.open(liveTabs()[0]?.group ?? vscode.window.tabGroups.activeTabGroup, true);
  }

  /** A diff that is closed, or behind another editor, stays so. */
  draw(): void {
    const { shown } = this.live;
    const tabs = liveTabs().filter(({ isActive }) => isActive);
    if (this.opening || this.isDisposed || !tabs[0]) {
      return;
    }
    if (!tabs.some((tab) => isTabOf(tab, shown))) {
      void this.open(tabs[0].group, false);
      return;
    }
    for (const editor of vscode.window.visibleTextEditors) {
      const side = sideOf(editor.document.uri, shown);
      const held = side && this.documents.update(editor.document);
      if (held) {
        this.marks.draw(editor, side, held.shown);
      }
      if (held?.shown && side === "after") {
        this.placeCursor(editor, held.shown.position);
      } else if (shown && side === "after" && this.live.isFollowing) {
        // The text is on its way. Scrolling now saves a trip to the editor and back.
        editor.revealRange(cursorAt(shown.position.line), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }

  dispose(): void {
    this.isDisposed = true;
    vscode.Disposable.from(this.listeners, this.marks).dispose();
  }

  private open(group: vscode.TabGroup, focus: boolean): Promise<void> {
    const { shown } = this.live;
    // The editor keeps the texts of a diff that was shown lately.
    vscode.workspace.textDocuments.filter(({ uri }) => sideOf(uri, shown)).forEach((it) => this.documents.update(it));
    this.opening = openTab(shown, group, focus).then(
      () => {
        this.opening = undefined;
        this.draw();
      },
      (error: unknown) => {
        this.opening = undefined;
        this.log.warn(String(error));
      },
    );
    return this.opening;
  }

  /** Only when the position has moved, or else each refresh would undo the user's scrolling and selection. */
  private placeCursor(editor: vscode.TextEditor, position: Position): void {
    const last = this.placed?.editor === editor ? this.placed.position : undefined;
    if (position === last) {
      return;
    }
    this.placed = { editor, position };
    if (!last || lineOf(editor) !== position.line) {
      void this.sendCursor(editor, position.line);
    }
    const isCarriedAlong = !this.live.isFollowing && last !== undefined && last.file !== position.file;
    if (!isCarriedAlong) {
      editor.revealRange(cursorAt(position.line), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  private async sendCursor(editor: vscode.TextEditor, line: number): Promise<void> {
    editor.selection = cursorAt(line);
    this.echoes++;
    // The editor answers in order, so the events of this move, and of its own jump in a new diff, come first.
    await vscode.commands.executeCommand("noop");
    this.echoes--;

    // A move of the user's may have crossed this one. Keys must act where the cursor is seen.
    const wanted = this.placed?.editor === editor ? this.placed.position.line : line;
    if (this.echoes === 0 && wanted !== line && wanted !== lineOf(editor)) {
      await this.sendCursor(editor, wanted);
    }
  }

  /** An event of no kind comes from new text. One from a command is ours, or is Find or Go to Line. */
  private takeCursor({ textEditor, selections: [selection], kind }: vscode.TextEditorSelectionChangeEvent): void {
    const { shown } = this.live;
    const side = sideOf(textEditor.document.uri, shown);
    if (!shown || !side || !selection || kind === undefined) {
      return;
    }
    const isSettled = this.echoes === 0 && this.placed?.editor === textEditor;
    if (isSettled || kind !== vscode.TextEditorSelectionChangeKind.Command) {
      void this.live.select(shown.operation?.id ?? shown.position.file.path, selection.active.line + 1, side);
    }
  }
}

function lineOf({ selection }: vscode.TextEditor): number {
  return selection.active.line + 1;
}

function cursorAt(line: number): vscode.Selection {
  return new vscode.Selection(line - 1, 0, line - 1, 0);
}
