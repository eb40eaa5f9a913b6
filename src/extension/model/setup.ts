// The one place that decides which model the editor uses.
import { existsSync } from "node:fs";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { choicesIn, parseChoices, type Choices } from "../../core/models/choices";
import { noModel, type Model } from "../../core/models/model";
import type { Feature } from "../../core/models/usage/log";
import { metered } from "../../core/models/usage/meter";
import { loadSetup, type Setup } from "../../core/setup/setup";
import { KanzakiError, messageOf } from "../../core/system/error";
import { editorGit } from "../git-extension";
import { chatModel, lastChatModel } from "./chat-model";
import { savedLogin } from "./choice";

const CHOICES = ["provider", "model", "baseUrl", "concurrency", "contextTokens", "timeout", "effort"] as const;

export interface EditorSetup extends Setup {
  model: Model;
  /** The user has not yet said where code may go. */
  isUnset?: boolean;
}

interface Purpose {
  /** Only a user's action may touch the editor's chat models. */
  byUser?: boolean;
  feature?: Feature;
}

export type LoadSetup = (root: string, purpose?: Purpose) => Promise<EditorSetup>;

/** What `kanzaki check` would use, with the settings as flags and the editor's login as the saved login. */
export async function editorSetup(
  secrets: vscode.SecretStorage,
  root: string,
  { byUser = false, feature = "review" }: Purpose = {},
): Promise<EditorSetup> {
  if (!existsSync(root)) {
    throw new Error(t`${root} no longer exists. Restore it, or open another folder.`);
  }
  const { provider = "auto", ...choices } = chosenInSettings();
  // A bad value is refused here, under the name of its setting.
  parseChoices(choices, (name) => `kanzaki.${name}`);
  const isNamed = provider !== "auto" && provider !== "vscode";
  const setup = await loadSetup(root, {
    choices: { ...choices, provider: isNamed ? provider : undefined },
    credentials: await savedLogin(secrets).catch((error: unknown) => {
      throw new KanzakiError(
        "bad-input",
        t`The login that the editor keeps cannot be read. ${messageOf(error)} Run Kanzaki: Choose Model.`,
      );
    }),
    feature,
    changedFilesOnly: vscode.workspace.getConfiguration("kanzaki").get<boolean>("changedFilesOnly"),
    ...(await editorGit()),
  });

  if (provider === "vscode") {
    // KANZAKI_MODEL names a provider's model, not one of the editor's.
    const settings = parseChoices({ ...choicesIn(process.env), model: undefined, ...choices });
    const model = byUser ? await chatModel(settings) : lastChatModel(setup.project.repository);
    return { ...setup, endpoint: undefined, model: metered(model, feature, process.env) };
  }
  const model = setup.model ?? noModel(t`No model is set up. Run Kanzaki: Choose Model.`);
  return { ...setup, model, isUnset: !setup.model };
}

function chosenInSettings(): Choices {
  const settings = vscode.workspace.getConfiguration("kanzaki");
  const values = CHOICES.map((name) => [name, String(settings.get<string | number | null>(name) ?? "").trim()]);
  return Object.fromEntries(values.filter(([, value]) => value)) as Choices;
}
