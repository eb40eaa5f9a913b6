// Tests rules on their examples, and marks each example where it stands.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { ExampleResult } from "../../core/rule-tests/test-examples";
import { groupBy } from "../../core/system/group-by";
import { registerCommands, warn } from "../command";
import type { ModelServices } from "../model/services";
import { plainText } from "../plain-text";
import { withCancellableProgress } from "../progress";
import type { Services } from "../services";
import { modelStep } from "../view/headline";
import { lendModel } from "../worker/lend-model";
import { ExampleItems, TEST_COMMAND, type RuleItem } from "./example-items";
import { ExampleLens } from "./example-lens";
import type { RulesFiles } from "./rules-files";
import { setupForRules } from "./setup-for-rules";

export type TestServices = ModelServices & Pick<Services, "log" | "thread">;

export function registerExampleTests(files: RulesFiles, services: TestServices): vscode.Disposable {
  const items = new ExampleItems(files);
  const lens = new ExampleLens(files.selector, items);

  async function test(request: vscode.TestRunRequest): Promise<void> {
    const run = items.controller.createTestRun(request);
    const isWanted = (ruleItem: RuleItem) => ruleItem.examples.some((example) => isRequested(request, example));
    try {
      for (const document of files.documents()) {
        const wanted = items.in(document).filter(isWanted);
        if (wanted.length > 0 && !(await testIn(document, wanted, run))) {
          break;
        }
      }
    } finally {
      run.end();
    }
  }

  /** A rule is tested on all its examples at once. Resolves to whether the run should go on. */
  async function testIn(document: vscode.TextDocument, wanted: RuleItem[], run: vscode.TestRun): Promise<boolean> {
    const { thread } = services;
    const [text, rules] = [document.getText(), wanted.map(({ rule }) => rule)];
    const found = await setupForRules(services, document.uri, rules, "rules-test");
    if (!found) {
      return false;
    }

    const { setup, path, folder } = found;
    const { paths = [] } = files.read(document);
    const lines = rules.map(({ line }) => line);
    const written = { text, lines, path, folder, paths };
    const { input, callbacks } = lendModel(setup);
    wanted.forEach(({ examples }) => examples.forEach((example) => run.started(example)));
    const tested = await withCancellableProgress(
      t`Testing on the examples…`,
      (signal, onProgress) => thread.run("testRules", { ...input, written }, { signal, onProgress, ...callbacks }),
      run.token,
    );
    if (!tested) {
      return false;
    }

    const byLine = groupBy(tested.results, ({ rule }) => rule.line);
    for (const { rule, item, examples } of wanted) {
      const results = byLine.get(rule.line) ?? [];
      examples.forEach((example, index) => mark(run, example, results[index]));
      lens.show(document, item, results);
    }
    if (tested.gap !== undefined) {
      warn(tested.gap, modelStep({ model: setup.model.name }));
    }
    return true;
  }

  return vscode.Disposable.from(registerCommands(services.log, { [TEST_COMMAND]: test }), lens, items);
}

function isRequested({ include, exclude = [] }: vscode.TestRunRequest, example: vscode.TestItem): boolean {
  const isIn = (listed: readonly vscode.TestItem[], item: vscode.TestItem | undefined): boolean =>
    item !== undefined && (listed.includes(item) || isIn(listed, item.parent));
  return (!include || isIn(include, example)) && !isIn(exclude, example);
}

function mark(run: vscode.TestRun, item: vscode.TestItem, result: ExampleResult | undefined): void {
  const { outcome, reason = "" } = result ?? {};
  const message = new vscode.TestMessage(
    plainText(outcome === "misjudged" ? t`Misjudged: ${reason}` : t`Not checked: ${reason}`),
  );
  message.location = item.uri && item.range && new vscode.Location(item.uri, item.range.start);
  if (outcome === "right") {
    run.passed(item);
  } else if (outcome === "misjudged") {
    run.failed(item, message);
  } else {
    run.errored(item, message);
  }
}
