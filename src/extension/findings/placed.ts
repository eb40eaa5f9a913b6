import * as vscode from "vscode";
import { isBuiltIn } from "../../core/report/wording";
import type { FindingPosition, Finding } from "../../core/review/result";
import { groupBy } from "../../core/system/group-by";
import type { EditorReview } from "../results";
import { uriOf } from "../uris";
import type { CurrentText } from "../worker/jobs";
import { copyFor, uriOfEvidence } from "./reviewed-code";

/** The editor cuts a range off at the end of its line. */
const WHOLE_LINE = { start: 0, end: 10_000 };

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
  /** The working tree does not have the reviewed code, so it is shown in a read-only copy. */
  inCopy?: boolean;
  /** It is dismissed, minor or overturned, so only the Review view shows it. */
  isAside?: boolean;
  /** Nothing for a pattern that was matched while typing. */
  review?: EditorReview;
}

/** Chooses a finding's actions, in package.json too. */
export type FindingKind = "finding" | "fixableFinding" | "editedFinding";

export function kindOf({ edited, atRule, inCopy, review }: PlacedFinding): FindingKind {
  // An edit on disk does not change a range, so there is nothing to review again.
  if (atRule || inCopy || (edited && review?.source.kind === "range")) {
    return "finding";
  }
  return edited ? "editedFinding" : "fixableFinding";
}

export function evidenceOf({ finding, review }: Pick<PlacedFinding, "finding" | "review">) {
  return review ? (finding.evidence ?? []).map((it) => ({ ...it, uri: uriOfEvidence(review, it.path) })) : [];
}

export function placedAt(root: string, finding: Finding, uri: vscode.Uri, position: FindingPosition): PlacedFinding {
  const { line, start, end, edited } = position;
  return { root, finding, uri, edited, range: new vscode.Range(line - 1, start, line - 1, end) };
}

export function placedAtRule(root: string, finding: Finding): PlacedFinding {
  const { path, line } = finding.rule;
  return { root, finding, uri: uriOf(root, path), range: wholeLine(line), edited: false, atRule: true };
}

export function placedInCopy(state: EditorReview, finding: Finding): PlacedFinding | undefined {
  const { span, deletedLine, line = deletedLine ?? 1 } = finding;
  const uri = copyFor(state, finding);
  return (
    uri && { ...placedAt(state.root, finding, uri, { line, ...(span ?? WHOLE_LINE), edited: false }), inCopy: true }
  );
}

/** Most keystrokes move no finding, and should redraw nothing. */
export function looksTheSame(some: PlacedFinding[], others: PlacedFinding[]): boolean {
  const appearanceOf = ({ finding: { id, rule }, range, edited, inCopy }: PlacedFinding) => [
    id,
    rule.line,
    rule.severity,
    range,
    edited,
    inCopy,
  ];
  return JSON.stringify(some.map(appearanceOf)) === JSON.stringify(others.map(appearanceOf));
}

export function wholeLine(line: number): vscode.Range {
  return new vscode.Range(line - 1, WHOLE_LINE.start, line - 1, WHOLE_LINE.end);
}

/** Groups all findings by their file, or else by their rule's. With neither, only the Review view shows them. */
export function byShownPath({ findings, dismissed, result }: EditorReview): Map<string, Finding[]> {
  const { minor = [], overturned = [] } = result ?? {};
  const all = [...findings, ...dismissed, ...minor, ...overturned.map(({ finding }) => finding)];
  const shown = all.filter(({ path, rule }) => path !== undefined || !isBuiltIn(rule));
  return groupBy(shown, ({ path, rule }) => path ?? rule.path);
}

export function currentText(uri: vscode.Uri): CurrentText {
  const edited = vscode.workspace.textDocuments.find((it) => it.isDirty && it.uri.toString() === uri.toString());
  return { file: uri.fsPath, unsaved: edited?.getText() };
}
