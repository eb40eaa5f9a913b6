import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { ExampleResult } from "../../core/rule-tests/test-examples";
import { TEST_COMMAND, type ExampleItems } from "./example-items";

/** Above each rule that has examples: tests it, and sums up the last test. */
export class ExampleLens implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changes.event;
  /** By the id of the rule's item. */
  private readonly results = new WeakMap<vscode.TextDocument, Map<string, ExampleResult[]>>();
  private readonly registration: vscode.Disposable;

  constructor(
    selector: vscode.DocumentSelector,
    private readonly items: ExampleItems,
  ) {
    this.registration = vscode.languages.registerCodeLensProvider(selector, this);
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    return this.items.in(document).map(({ rule, item, examples }) => {
      const title = titleOf(examples.length, this.results.get(document)?.get(item.id));
      const command = { title, command: TEST_COMMAND, arguments: [new vscode.TestRunRequest([item])] };
      return new vscode.CodeLens(document.lineAt(rule.line - 1).range, command);
    });
  }

  show(document: vscode.TextDocument, { id }: vscode.TestItem, results: ExampleResult[]): void {
    this.results.set(document, (this.results.get(document) ?? new Map<string, ExampleResult[]>()).set(id, results));
    this.changes.fire();
  }

  dispose(): void {
    this.registration.dispose();
    this.changes.dispose();
  }
}

/** An example that was not checked is neither right nor wrong. */
function titleOf(examples: number, results: ExampleResult[] | undefined): string {
  if (!results) {
    return `$(beaker)\u00a0${examples === 1 ? t`Test on 1 example` : t`Test on ${examples} examples`}`;
  }
  const judged = results.filter(({ outcome }) => outcome !== "not checked").length;
  const right = results.filter(({ outcome }) => outcome === "right").length;
  const parts = [
    judged > 0 && t`${right} of ${judged} judged rightly`,
    judged < examples && t`${examples - judged} not checked`,
  ];
  const icon = right < judged ? "error" : judged < examples ? "question" : "pass";
  return `$(${icon})\u00a0${parts.filter(Boolean).join(" · ")}`;
}
