import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Matches } from "../../core/rules";
import { printable } from "../../core/text/printable";

export function countMatches({ count }: Matches): string {
  return count === 0 ? t`No file matches` : count === 1 ? t`1 file matches` : t`${count.toLocaleString()} files match`;
}

export function describeMatches(matches: Matches): vscode.MarkdownString {
  const { count, examples } = matches;
  const names = [...examples.map(printable), ...(count > examples.length ? ["…"] : [])];
  // Indented lines are always shown as code. A file name could close a fence.
  return new vscode.MarkdownString([countMatches(matches), "", ...names.map((name) => `    ${name}`)].join("\n"));
}
