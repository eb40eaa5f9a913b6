import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Wording } from "../../core/scars";
import { MAX_TEXT_LENGTH } from "../../core/scars/marker";

/**
 * Asks for a scar's text, unless a keybinding passed it as the command's `argument`. A menu passes a URI there instead.
 * `current` is the text of a scar that is being edited. Returns nothing when the user cancels.
 */
export async function askWording(
  kind: Wording["kind"],
  argument: unknown,
  current?: string,
): Promise<Wording | undefined> {
  const title = current === undefined ? t`Leave a Scar` : t`Edit Scar`;
  const text = typeof argument === "string" ? argument : await askText({ title, value: current });
  return text === undefined ? undefined : { kind, text };
}

export async function askText(options: vscode.InputBoxOptions): Promise<string | undefined> {
  const text = await vscode.window.showInputBox({
    ...options,
    // The user may click in the code to read it while writing.
    ignoreFocusOut: true,
    placeHolder: t`What should the agent do here?`,
    validateInput: (typed) =>
      typed.length > MAX_TEXT_LENGTH
        ? t`The text is longer than ${MAX_TEXT_LENGTH} characters. Shorten it.`
        : undefined,
  });
  return text?.trim() || undefined;
}
