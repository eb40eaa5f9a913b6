// The one place that decides which model the editor uses.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { choicesIn, parseChoices, type Choices } from "../../core/models/choices";
import { noModel, type Model } from "../../core/models/model";
import { loadSetup, type Setup } from "../../core/setup/setup";
import { gitApi } from "../git-extension";
import { chatModel, lastChatModel } from "./chat-model";

const CHOICES = ["provider", "model", "baseUrl", "concurrency", "contextTokens", "timeout"] as const;

export interface EditorSetup extends Setup {
  model: Model;
}

/** What `kanzaki check` would use, with the settings as its flags. With no key or server, the editor's own model. */
export async function editorSetup(
  context: vscode.ExtensionContext,
  root: string,
  { byUser = false } = {},
): Promise<EditorSetup> {
  const { provider = "auto", ...choices } = chosenInSettings();
  const isNamed = provider !== "auto" && provider !== "vscode";
  const setup = await loadSetup(root, {
    choices: { ...choices, provider: isNamed ? provider : undefined },
    gitPath: (await gitApi())?.git.path,
  });

  if (setup.model && provider !== "vscode") {
    return { ...setup, model: setup.model };
  }
  if (isNamed) {
    const reason = t`There is no key for ${provider}. Run kanzaki login, or choose another provider in the settings.`;
    return { ...setup, model: noModel(reason) };
  }
  // KANZAKI_MODEL names a provider's model, not one of the editor's.
  const settings = parseChoices({ ...choicesIn(process.env), model: undefined, ...choices });
  const model = byUser ? await chatModel(context.globalState, settings) : lastChatModel(context.globalState);
  return { ...setup, model };
}

function chosenInSettings(): Choices {
  const settings = vscode.workspace.getConfiguration("kanzaki");
  const values = CHOICES.map((name) => [name, String(settings.get<string | number | null>(name) ?? "").trim()]);
  return Object.fromEntries(values.filter(([, value]) => value)) as Choices;
}
