import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { registerCommands } from "../command";
import type { EditorReview } from "../results";
import type { Services } from "../services";
import { headlineOf } from "../view/headline";
import type { ModelServices } from "./services";

export function registerModelCommands(services: ModelServices & Pick<Services, "log" | "results">): vscode.Disposable {
  const { context, log, repositories, results } = services;

  /** One model serves all repositories, so this never asks for a repository and works without one. */
  async function rootInView(hint?: { root?: string }): Promise<string> {
    const roots = await repositories.all();
    const active = vscode.window.activeTextEditor?.document.uri;
    const meant = roots.find((root) => root === hint?.root) ?? (active && repositories.rootOf(active));
    return meant ?? roots[0] ?? context.extensionPath;
  }

  return registerCommands(log, {
    async "kanzaki.chooseModel"(hint?: { root?: string }) {
      const { chooseModel } = await import("./choose");
      const why = t`A review sends your change and your rules to this model`;
      if (await chooseModel(services, await rootInView(hint), why)) {
        const waiting = results.states().filter(asksForModel);
        await Promise.all(waiting.map(({ root }) => vscode.commands.executeCommand("kanzaki.reviewAgain", { root })));
      }
    },
    "kanzaki.changeDailyLimit": async () => (await import("./daily-limit")).changeDailyLimit(),
    async "kanzaki.testModel"(hint?: { root?: string }) {
      const { testModel } = await import("./status");
      await testModel(services, await rootInView(hint));
    },
  });
}

function asksForModel(state: EditorReview): boolean {
  return headlineOf(state).steps.some(({ command }) => command === "kanzaki.chooseModel");
}
