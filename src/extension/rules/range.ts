import * as vscode from "vscode";
import type { SourceRange } from "../../core/rules";

export function rangeOf({ line, column, endColumn }: SourceRange): vscode.Range {
  return new vscode.Range(line - 1, column - 1, line - 1, endColumn - 1);
}

export function isOnLines({ line }: { line: number }, { start, end }: vscode.Range): boolean {
  return line > start.line && line <= end.line + 1;
}
