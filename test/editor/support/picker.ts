import assert from "node:assert/strict";
import * as vscode from "vscode";
import { eventually } from "./eventually";

/** Host tests: presses Enter or Escape in each quick pick that opens, until `command` ends. */
export async function answering(key: "Enter" | "Escape", command: Thenable<unknown>): Promise<void> {
  const press = key === "Enter" ? "workbench.action.acceptSelectedQuickOpenItem" : "workbench.action.closeQuickOpen";
  let hasEnded = false;
  const ending = Promise.resolve(command).finally(() => (hasEnded = true));
  await eventually(async () => {
    await vscode.commands.executeCommand(press);
    assert.ok(hasEnded, "The command is still waiting.");
  });
  await ending;
}
