import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { examplesIn, identityOf, placeExamples, toRules, type Rule } from "../../core/rules";
import { digest } from "../../core/system/digest";
import { plainLabel } from "../plain-text";
import type { RulesFiles } from "./rules-files";

/** A rule that has examples, with the items that VS Code's Testing shows for them. */
export interface RuleItem {
  rule: Rule;
  item: vscode.TestItem;
  examples: vscode.TestItem[];
}

export const TEST_COMMAND = "kanzaki.testRules";

/** Keeps a test item for each example in the open rules files, as they stand in the editor. */
export class ExampleItems implements vscode.Disposable {
  private made: vscode.TestController | undefined;
  private readonly listener: vscode.Disposable;

  constructor(private readonly files: RulesFiles) {
    this.listener = files.onDidChange(() => {
      const open = files.documents().filter((document) => this.in(document).length > 0);
      const ids = open.map(({ uri }) => uri.toString());
      this.made?.items.forEach(({ id }, items) => ids.includes(id) || items.delete(id));
    });
  }

  /** Created late, so that a window with no example gets no Testing view. */
  get controller(): vscode.TestController {
    return (this.made ??= createController());
  }

  /** Brings the document's items up to date, and returns them. */
  in(document: vscode.TextDocument): RuleItem[] {
    const { uri } = document;
    const rules = toRules(this.files.read(document).parsed, { path: "", folder: "" }, [])
      .map((rule) => ({ rule, written: examplesIn(rule.detail).examples }))
      .filter(({ written }) => written.length > 0);
    if (rules.length === 0) {
      return [];
    }

    // An item that stays is changed in place, since a test of it may be running.
    const itemIn = (siblings: vscode.TestItemCollection, id: string, label: string, range?: vscode.Range) =>
      Object.assign(siblings.get(id) ?? this.controller.createTestItem(id, plainLabel(label), uri), { range });
    const file = itemIn(this.controller.items, uri.toString(), vscode.workspace.asRelativePath(uri));
    const places = placeExamples(document.getText());

    const ruleItems = rules.map(({ rule, written }) => {
      // By the rule's identity, so a result is shown until the rule or one of its examples is edited.
      const item = itemIn(file.children, digest(identityOf(rule)), rule.text, rangeOfLines(rule.line));
      const counts = { bad: 0, good: 0 };
      const examples = written.map(({ kind }, index) => {
        const number = ++counts[kind];
        const label = kind === "bad" ? t`Bad example ${number}` : t`Good example ${number}`;
        const { line = rule.line, endLine = line } = places.get(rule.line)?.[index] ?? {};
        return itemIn(item.children, String(index), label, rangeOfLines(line, endLine));
      });
      item.children.replace(examples);
      return { rule, item, examples };
    });
    file.children.replace(ruleItems.map(({ item }) => item));
    this.controller.items.add(file);
    return ruleItems;
  }

  dispose(): void {
    this.listener.dispose();
    this.made?.dispose();
  }
}

function createController(): vscode.TestController {
  const controller = vscode.tests.createTestController("kanzaki.examples", t`Kanzaki Rules`);
  controller.createRunProfile(t`Test Rules`, vscode.TestRunProfileKind.Run, (request) =>
    vscode.commands.executeCommand(TEST_COMMAND, request),
  );
  return controller;
}

function rangeOfLines(line: number, endLine = line): vscode.Range {
  return new vscode.Range(line - 1, 0, endLine - 1, 0);
}
