import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { isBuiltIn } from "../../core/report/wording";
import type { FindingPosition, Finding } from "../../core/review/result";
import { groupBy } from "../../core/system/group-by";
import type { EditorReview } from "../results";
import { uriOf } from "../uris";
import type { CurrentText } from "../worker/jobs";

/** A finding in the editor. */
export interface PlacedFinding {
  root: string;
  finding: Finding;
  uri: vscode.Uri;
  range: vscode.Range;
  /** Its line was edited after the review. */
  edited: boolean;
  /** It has no file, so it is shown on its rule's line. */
  atRule?: boolean;
}

export function placedAt(root: string, finding: Finding, uri: vscode.Uri, position: FindingPosition): PlacedFinding {
  const { line, start, end, edited } = position;
  return { root, finding, uri, edited, range: new vscode.Range(line - 1, start, line - 1, end) };
}

export function placedAtRule(root: string, finding: Finding): PlacedFinding {
  const { path, line } = finding.rule;
  return { root, finding, uri: uriOf(root, path), range: wholeLine(line), edited: false, atRule: true };
}

/** Most keystrokes move no finding, and should redraw nothing. */
export function looksTheSame(some: PlacedFinding[], others: PlacedFinding[]): boolean {
  const appearanceOf = ({ finding: { id, rule }, range, edited }: PlacedFinding) => [
    id,
    rule.line,
    rule.severity,
    range,
    edited,
  ];
  return JSON.stringify(some.map(appearanceOf)) === JSON.stringify(others.map(appearanceOf));
}

/** The editor cuts a range off at the end of its line. */
export function wholeLine(line: number): vscode.Range {
  return new vscode.Range(line - 1, 0, line - 1, 10_000);
}

/**
 * Groups findings by the file that shows them. That is the rules file when their own is deleted or not checked out.
 * If there is no rules file either, only the Review view shows them.
 */
export function byShownPath({ root, source, findings, result }: EditorReview): Map<string, Finding[]> {
  const deleted = new Set(result?.files.filter(({ status }) => status === "deleted").map(({ path }) => path));
  const isAbsent = (path: string) => deleted.has(path) || (source.kind === "range" && !existsSync(join(root, path)));
  const ownPath = ({ path }: Finding) => (path === undefined || isAbsent(path) ? undefined : path);
  const shown = findings.filter((finding) => ownPath(finding) !== undefined || !isBuiltIn(finding.rule));
  return groupBy(shown, (finding) => ownPath(finding) ?? finding.rule.path);
}

export function currentText(uri: vscode.Uri): CurrentText {
  const edited = vscode.workspace.textDocuments.find((it) => it.isDirty && it.uri.toString() === uri.toString());
  return { file: uri.fsPath, unsaved: edited?.getText() };
}
