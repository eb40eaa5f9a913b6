import * as vscode from "vscode";
import { findWarnings, type ParsedRules, type Problem, type Warning } from "../../core/rules";
import { memoizeBy } from "../../core/system/memoize";
import { rangeOf } from "./range";
import type { RulesFile, RulesFiles } from "./rules-files";

export function registerValidation(files: RulesFiles): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("kanzaki-rules");

  function validate(): void {
    const open = new Map(files.documents().map((document) => [document.uri.toString(), document]));
    collection.forEach((uri) => open.has(uri.toString()) || collection.delete(uri));
    open.forEach((document) => collection.set(document.uri, problemsIn(files.read(document)).map(toDiagnostic)));
  }

  return vscode.Disposable.from(collection, files.onDidChange(validate));
}

/** Quick fixes ask again each time the cursor moves. */
const warningsOf = memoizeBy((parsed: ParsedRules, paths: string[] | undefined) => findWarnings(parsed, "", paths));

export function problemsIn({ parsed, paths }: RulesFile): (Problem | Warning)[] {
  return [...parsed.problems, ...warningsOf(parsed, paths)];
}

export function toDiagnostic(problem: Problem | Warning): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(rangeOf(problem), problem.message, vscode.DiagnosticSeverity.Error);
  diagnostic.source = "Kanzaki";
  diagnostic.code = problem.code;
  if (problem.code === "unused-glob") {
    // Faded, and not in Problems: a list often names a kind of file that does not exist yet.
    diagnostic.severity = vscode.DiagnosticSeverity.Hint;
    diagnostic.tags = [vscode.DiagnosticTag.Unnecessary];
  } else if (problem.code === "plain-list" || "repairs" in problem) {
    diagnostic.severity = vscode.DiagnosticSeverity.Warning;
  }
  return diagnostic;
}
