import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { findCheckbox, repairsFor, type Problem, type Reach, type Repair, type Warning } from "../../core/rules";
import type { Results } from "../results";
import { problemsIn, toDiagnostic } from "./diagnostics";
import { lastOutcomes, type LastOutcome } from "./outcomes";
import { isOnLines } from "./range";
import type { RulesFiles } from "./rules-files";

const { QuickFix } = vscode.CodeActionKind;

/** Actions are offered only for the cursor's line, so that selecting a long file costs nothing. */
export function registerActions(files: RulesFiles, results: Results): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    provideCodeActions(document, { start }) {
      const file = files.read(document);
      const isHere = (item: { line: number }) => isOnLines(item, new vscode.Range(start, start));
      const problems = problemsIn(file).filter((problem) =>
        (problem.code === "plain-list" ? problem.itemLines : [problem.line]).some((line) => isHere({ line })),
      );
      return [
        ...problems.flatMap((problem) => quickFixes(document, problem)),
        ...lastOutcomes(document.uri, file, results)
          .filter(isHere)
          .flatMap((outcome) => reachAction(document, outcome)),
      ];
    },
  };
  return vscode.languages.registerCodeActionsProvider(files.selector, provider, {
    providedCodeActionKinds: [QuickFix],
  });
}

export function writeReach(document: vscode.TextDocument, line: number, reach: Reach): vscode.TextEdit {
  const { text } = document.lineAt(line - 1);
  const end = findCheckbox(text)?.end ?? 0;
  const tag = /\s/.test(text.charAt(end)) ? ` @${reach}` : ` @${reach} `;
  return vscode.TextEdit.insert(new vscode.Position(line - 1, end), tag);
}

function reachAction(document: vscode.TextDocument, { line, inferredReach: reach }: LastOutcome) {
  return reach ? action(t`Write the reach down as ${`@${reach}`}`, document, writeReach(document, line, reach)) : [];
}

function quickFixes(document: vscode.TextDocument, problem: Problem | Warning): vscode.CodeAction[] {
  return repairsFor(problem, document.getText()).map((repair, index) =>
    Object.assign(action(repair.title, document, editFor(document, repair)), {
      diagnostics: [toDiagnostic(problem)],
      isPreferred: index === 0,
    }),
  );
}

function editFor(document: vscode.TextDocument, { line, endLine, lines }: Repair): vscode.TextEdit {
  const start = new vscode.Position(line - 1, 0);
  // The last line break is not replaced, so the cursor stays on the line. The editor converts "\n" to the file's own.
  return lines.length > 0 && endLine > line
    ? vscode.TextEdit.replace(new vscode.Range(start, document.lineAt(endLine - 2).range.end), lines.join("\n"))
    : vscode.TextEdit.replace(new vscode.Range(start, start.with(endLine - 1)), [...lines, ""].join("\n"));
}

function action(title: string, { uri }: vscode.TextDocument, edit: vscode.TextEdit): vscode.CodeAction {
  const made = new vscode.CodeAction(title, QuickFix);
  made.edit = new vscode.WorkspaceEdit();
  made.edit.set(uri, [edit]);
  return made;
}
