import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { messageOf } from "../core/system/error";
import { plainText } from "./plain-text";

/** Registers commands that do nothing in Restricted Mode, and that say why when they fail. */
export function registerCommands(
  log: vscode.LogOutputChannel,
  handlers: Record<string, (...args: never[]) => unknown>,
): vscode.Disposable {
  const guarded =
    (handler: (...args: never[]) => unknown) =>
    async (...args: never[]) => {
      if (!vscode.workspace.isTrusted) {
        const message = t`Kanzaki runs nothing and sends nothing in Restricted Mode. Trust this workspace to go on.`;
        warn(message, { title: t`Manage Workspace Trust`, command: "workbench.trust.manage" });
        return;
      }
      try {
        await handler(...args);
      } catch (error) {
        log.error(error instanceof Error ? error : String(error));
        warn(messageOf(error));
      }
    };
  return vscode.Disposable.from(
    ...Object.entries(handlers).map(([name, handler]) => vscode.commands.registerCommand(name, guarded(handler))),
  );
}

/** A notification with a button for each next step. It does not wait for an answer. */
export function warn(message: string, ...steps: vscode.Command[]): void {
  void vscode.window
    .showWarningMessage(plainText(message), ...steps)
    .then((step) => step && vscode.commands.executeCommand(step.command, ...((step.arguments ?? []) as unknown[])));
}
