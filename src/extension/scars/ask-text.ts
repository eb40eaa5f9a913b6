import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { MAX_TEXT_LENGTH, type Wording } from "../../core/scars/wording";

/**
 * Nothing when the user cancels. A keybinding may have `given` the text, while a menu passes something else in its
 * place. `current` is the text of a scar that is being edited.
 */
export async function askWording(
  kind: Wording["kind"],
  given: unknown,
  current?: string,
): Promise<Wording | undefined> {
  const text = typeof given === "string" ? given : await askText(current);
  return text === undefined ? undefined : { kind, text };
}

async function askText(value: string | undefined): Promise<string | undefined> {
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
