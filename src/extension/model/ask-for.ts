import * as vscode from "vscode";
import { messageOf } from "../../core/system/error";

/**
 * The box stays open, with the reason, while `read` refuses its text. It also stays open while the
 * user goes to copy a key.
 */
export async function askFor<Value>(options: vscode.InputBoxOptions, read: (text: string) => Value) {
  function validateInput(text: string): string | undefined {
    try {
      read(text);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
  const text = await vscode.window.showInputBox({ ...options, validateInput, ignoreFocusOut: true });
  return text === undefined ? undefined : read(text);
}
