import * as vscode from "vscode";
import { findUnmatched, type PlainList, type Problem, type Unmatched } from "../../core/rules";
import { rangeOf } from "./range";
import type { RulesFile, RulesFiles } from "./rules-files";

export function registerValidation(files: RulesFiles): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("kanzaki-rules");

  function validate(): void {
    const open = new Map(files.documents().map((document) => [document.uri.toString(), document]));
    collection.forEach((uri) => open.has(uri.toString()) || collection.delete(uri));
    open.forEach((document) => collection.set(document.uri, diagnosticsOf(files.read(document))));
  }

  return vscode.Disposable.from(collection, files.onDidChange(validate));
}

function diagnosticsOf({ parsed, paths }: RulesFile): vscode.Diagnostic[] {
  return [...parsed.problems, ...parsed.plainLists, ...(paths ? findUnmatched(parsed, "", paths) : [])].map(
    toDiagnostic,
  );
}

export function toDiagnostic(problem: Problem | PlainList | Unmatched): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(rangeOf(problem), problem.message, vscode.DiagnosticSeverity.Error);
  diagnostic.source = "Kanzaki";
  diagnostic.code = problem.code;
  if (problem.code === "no-match" || problem.code === "plain-list") {
    diagnostic.severity = vscode.DiagnosticSeverity.Warning;
  } else if (problem.code === "unused-glob") {
    // Faded, and not in Problems: a list often names a kind of file that does not exist yet.
    diagnostic.severity = vscode.DiagnosticSeverity.Hint;
    diagnostic.tags = [vscode.DiagnosticTag.Unnecessary];
  }
  return diagnostic;
}
