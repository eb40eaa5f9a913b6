import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { registerCommands } from "../command";
import type { Services } from "../services";
import type { ModelServices } from "./services";

export function registerModelCommands(services: ModelServices & Pick<Services, "log">): vscode.Disposable {
  const { context, log, repositories } = services;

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
      await chooseModel(services, await rootInView(hint), t`A review sends your change and your rules to this model`);
    },
    async "kanzaki.testModel"(hint?: { root?: string }) {
      const { testModel } = await import("./status");
      await testModel(services, await rootInView(hint));
    },
  });
}
