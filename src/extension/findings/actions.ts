import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { isBuiltIn, titleOf } from "../../core/report/wording";
import type { Finding } from "../../core/review/result";
import type { Rule } from "../../core/rules";
import { MAX_TEXT_LENGTH } from "../../core/scars/marker";
import { printable } from "../../core/text/printable";
import { registerCommands } from "../command";
import { requireGitRepository } from "../git-extension";
import { plainText } from "../plain-text";
import type { ScarServices } from "../scars/change";
import { leaveScar } from "../scars/leave";
import type { Services } from "../services";
import { uriOf } from "../uris";
import { diagnosticOf } from "./diagnostics";
import { kindOf, type PlacedFinding } from "./placed";
import { REVIEWED_SCHEME } from "./reviewed-code";

type FindingServices = ScarServices & Pick<Services, "log" | "placements" | "results">;

/** What a quick fix or a row of the Review view passes. From the palette, the finding at the cursor is used. */
export interface FindingHint {
  root: string;
  finding: Finding;
}

export function registerFindingActions(services: FindingServices): vscode.Disposable {
  const { log, placements, repositories, results } = services;

  async function goToRule(hint: FindingHint | { root: string; rule: Rule } = findingAtCursor(services)): Promise<void> {
    const rule = "finding" in hint ? hint.finding.rule : hint.rule;
    if (isBuiltIn(rule)) {
      throw new Error(t`This finding comes from Look for Bugs, and not from a rules file.`);
    }
    const { path, line } = rule;
    await vscode.window.showTextDocument(uriOf(hint.root, path), {
      selection: new vscode.Range(line - 1, 0, line - 1, 0),
    });
  }

  /** A menu may pass the view's selection in place of a reason. */
  async function dismiss({ root, finding }: FindingHint = findingAtCursor(services), given?: unknown): Promise<void> {
    const reason = typeof given === "string" ? given : await askForReason(finding);
    if (reason?.trim()) {
      const dismissals = await import("../../core/review");
      const file = dismissals.dismiss(root, dismissals.dismissibleOf(finding), reason.trim());
      const [state, repository] = [results.get(root), repositories.repositoryAt(root)];
      const isStaged = state?.source.kind === "staged" && state.findings.some(({ id }) => id === finding.id);
      const wasStaged = isStaged && repository && (await dismissals.stageDismissal(repository, file));
      repositories.touch(root);
      const message = wasStaged
        ? t`Dismissed. ${file} is staged with the change.`
        : t`Dismissed. Commit ${file} to share it.`;
      vscode.window.setStatusBarMessage(`$(mute) ${message}`, 8000);
    }
  }

  async function restore({ root, finding }: FindingHint): Promise<void> {
    const project = { root, repository: repositories.repositoryAt(root) };
    await (await import("../../core/review")).restoreFinding(project, finding);
    repositories.touch(root);
  }

  async function leaveAsScar({ root, finding }: FindingHint = findingAtCursor(services)): Promise<void> {
    const placed = await placements.requireCurrent(root, finding);
    const document = await vscode.workspace.openTextDocument(placed.uri);
    // Agents read this, so it is never translated.
    const fault = `${finding.defect ? "It has the defect" : "It breaks the rule"} "${titleOf(finding)}"`;
    const evidence = (finding.evidence ?? []).map(({ path, line }) => ` See ${path}:${line}.`).join("");
    const text = `Fix this. ${fault}. ${finding.reason}${evidence}`.slice(0, MAX_TEXT_LENGTH);
    await leaveScar(services, document, placed.range.start.line + 1, () => ({ kind: "free", text }));
  }

  /** A review reads the disk or the index, so the edit has to get there first. */
  async function reviewEdit({ root, finding }: FindingHint): Promise<void> {
    const uri = uriOf(root, finding.path ?? finding.rule.path);
    const document = await vscode.workspace.openTextDocument(uri);
    if (document.isDirty && !(await document.save())) {
      throw new Error(t`The file could not be saved. Save it, then review again.`);
    }
    if (results.get(root)?.source.kind === "staged") {
      await (await requireGitRepository(root)).add([uri.fsPath]);
    }
    await vscode.commands.executeCommand("kanzaki.reviewAgain", { root });
  }

  const provideCodeActions = ({ uri }: vscode.TextDocument, range: vscode.Range) =>
    onLines(placements.in(uri), range).flatMap(actionsFor);

  return vscode.Disposable.from(
    registerCommands(log, {
      "kanzaki.goToRule": goToRule,
      "kanzaki.dismiss": dismiss,
      "kanzaki.scarFinding": leaveAsScar,
      "kanzaki.restore": restore,
      "kanzaki.reviewEdit": reviewEdit,
    }),
    vscode.languages.registerCodeActionsProvider(
      [{ scheme: "file" }, { scheme: REVIEWED_SCHEME }],
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

export function findingAtCursor({ placements }: Pick<Services, "placements">): PlacedFinding {
  const editor = vscode.window.activeTextEditor;
  const [placed] = editor ? onLines(placements.in(editor.document.uri), editor.selection) : [];
  if (!placed) {
    throw new Error(t`There is no finding on this line. Move to one with Go to Next Problem.`);
  }
  return placed;
}

function onLines(all: PlacedFinding[], { start, end }: vscode.Range): PlacedFinding[] {
  return all.filter(({ range }) => range.start.line >= start.line && range.start.line <= end.line);
}

function actionsFor(placed: PlacedFinding): vscode.CodeAction[] {
  const { root, finding } = placed;
  const { rule } = finding;
  const name = printable(titleOf(finding));
  const action = (title: string, command: string) =>
    Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
      command: { title, command, arguments: [{ root, finding }] },
      diagnostics: [diagnosticOf(placed)],
    });
  const again =
    placed.review?.source.kind === "staged" ? t`Stage This File and Review Again` : t`Save and Review Again`;
  return [
    ...(kindOf(placed) === "editedFinding" ? [action(again, "kanzaki.reviewEdit")] : []),
    ...(kindOf(placed) !== "fixableFinding"
      ? []
      : [action(t`Fix: ${name}`, "kanzaki.fix"), action(t`Hand to the Agent: ${name}`, "kanzaki.scarFinding")]),
    action(t`Dismiss: ${name}`, "kanzaki.dismiss"),
    ...(finding.defect ? [action(t`Make This a Rule`, "kanzaki.makeRule")] : []),
    ...(isBuiltIn(rule) ? [] : [action(t`Go to Rule: ${printable(rule.text)}`, "kanzaki.goToRule")]),
  ];
}

function askForReason(finding: Finding): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: plainText(t`Dismiss: ${titleOf(finding)}`),
    prompt: t`It stays dismissed, for the whole team, while the line and the rule are unchanged.`,
    placeHolder: t`Why is this acceptable?`,
    validateInput: (reason) => (reason.trim() ? undefined : t`Give a reason. Whoever reviews the commit will read it.`),
  });
}
