import * as vscode from "vscode";
import { markersIn } from "../../core/scars/marker";
import { KanzakiError } from "../../core/system/error";
import { pathFrom, realPath } from "../../core/system/files";
import { Batch } from "../batch";
import type { EditorSetup } from "../model/setup";
import type { Services } from "../services";
import { currentText, placedAt, type PlacedFinding } from "./placed";

/** Longer files are checked only by a review. */
const MOST_LINES = 50_000;

/** Runs the pattern rules on the lines of visible files that differ from the last commit. */
export function registerAsYouType(
  services: Pick<Services, "log" | "placements" | "repositories" | "loadSetup" | "thread">,
): vscode.Disposable {
  const { log, placements, repositories, loadSetup, thread } = services;
  const setups = new Map<string, Promise<EditorSetup>>();
  let generation = 0;

  async function match(document: vscode.TextDocument): Promise<PlacedFinding[]> {
    const { uri } = document;
    const root = repositories.rootOf(uri);
    const isOn = vscode.workspace.getConfiguration("kanzaki", uri).get<boolean>("patternsAsYouType");
    if (!root || !isOn || document.isClosed || document.lineCount > MOST_LINES) {
      return [];
    }
    // The extension starts in every window. Without rules, typing starts neither git nor the core thread.
    const path = pathFrom(root, realPath(uri.fsPath));
    if (!repositories.mayHaveRulesFor(root, path)) {
      return [];
    }

    const setup = setups.get(root) ?? loadSetup(root);
    setups.set(root, setup);
    const { project, customRules } = await setup;
    const findings = await thread.run("matchPatterns", { project, customRules, ...currentText(uri), path, generation });
    return findings.flatMap((finding) => {
      const { line = 1, span = { start: 0, end: 0 } } = finding;
      // A scar may quote what a rule forbids. It is removed before the commit, so that is no finding.
      const isInScar = markersIn(document.getText(new vscode.Range(line - 1, 0, line - 1, span.start))).length > 0;
      return isInScar ? [] : placedAt(root, finding, uri, { line, ...span, edited: false });
    });
  }

  async function show(document: vscode.TextDocument): Promise<void> {
    const placed = await match(document).catch((error: unknown) => {
      // Missing or malformed rules are reported in rules.md and by a review, not at each keystroke.
      if (error instanceof KanzakiError) {
        return [];
      }
      throw error;
    });
    placements.setExtra(document.uri, placed);
  }

  const matching = new Batch(150, show, log);
  const check = (document: vscode.TextDocument) => {
    const isVisible = vscode.window.visibleTextEditors.some((editor) => editor.document === document);
    if (document.uri.scheme === "file" && (isVisible || placements.hasExtra(document.uri))) {
      matching.add(document);
    }
  };
  const checkAll = () => vscode.workspace.textDocuments.forEach(check);
  const rereading = new Batch(
    250,
    () => {
      setups.clear();
      generation++;
      checkAll();
    },
    log,
  );

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    vscode.workspace.onDidCloseTextDocument(check),
    vscode.window.onDidChangeVisibleTextEditors(checkAll),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("kanzaki") && rereading.add()),
    repositories.onDidChange(() => rereading.add()),
    rereading,
    matching,
  );
}
