import * as vscode from "vscode";
import { printable } from "../../../core/text/printable";

const END_OF_LINE = 1e9;

export const color = (id: string) => new vscode.ThemeColor(id);

export function lineStyle(options: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({ isWholeLine: true, ...options });
}

export function annotationStyle(): vscode.TextEditorDecorationType {
  return lineStyle({ after: { margin: "0 0 0 2em", fontStyle: "italic", color: color("descriptionForeground") } });
}

export function linesAt(start: number, count = 1): vscode.Range[] {
  return count > 0 ? [new vscode.Range(start - 1, 0, start + count - 2, END_OF_LINE)] : [];
}

/** Text that is drawn after the end of a line. */
export function annotation(line: number, text: string): vscode.DecorationOptions {
  return {
    range: new vscode.Range(line - 1, END_OF_LINE, line - 1, END_OF_LINE),
    renderOptions: { after: { contentText: printable(text) } },
  };
}
