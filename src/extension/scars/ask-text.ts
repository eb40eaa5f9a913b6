import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { MAX_TEXT_LENGTH } from "../../core/scars/wording";

/** Nothing when the user cancels. `value` is the text of a scar that is being edited. */
export async function askScarText(value?: string): Promise<string | undefined> {
  const text = await vscode.window.showInputBox({
    title: value === undefined ? t`Leave a Scar` : t`Edit Scar`,
    placeHolder: t`What should the agent do here?`,
    value,
    validateInput: (typed) =>
      typed.length > MAX_TEXT_LENGTH
        ? t`The text is longer than ${MAX_TEXT_LENGTH} characters. Shorten it.`
        : undefined,
  });
  return text?.trim() || undefined;
}
