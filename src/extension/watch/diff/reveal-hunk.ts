import * as vscode from "vscode";
import { inHunk, type Position } from "../../../core/watch";
import { isInView } from "./scroller";
import { editorsOf } from "./sides";
import { focusTab } from "./tab";

/** Brings a hunk on screen before a question about it. The cursor or the scrollbar may be far away, or the tab hidden. */
export async function revealHunk({ file, hunk, line: cursorLine }: Position): Promise<void> {
  const { line } = inHunk(file, hunk, cursorLine);
  if (editorsOf("after").length === 0) {
    await focusTab(line);
  }
  for (const editor of editorsOf("after").filter((it) => !isInView(it, line))) {
    // A dialog covers the middle of the window.
    editor.revealRange(new vscode.Range(line - 1, 0, line - 1, 0), vscode.TextEditorRevealType.AtTop);
  }
}
