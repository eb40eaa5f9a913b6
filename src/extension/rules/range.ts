import * as vscode from "vscode";
import type { Span } from "../../core/rules/problem";

export function rangeOf({ line, column, endColumn }: Span): vscode.Range {
  return new vscode.Range(line - 1, column - 1, line - 1, endColumn - 1);
}

export function isOnLines({ line }: { line: number }, { start, end }: vscode.Range): boolean {
  return line > start.line && line <= end.line + 1;
}
