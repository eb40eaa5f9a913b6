// Where the editor keeps the user's choice of model. There is one at a time.
import * as vscode from "vscode";
import { formatCredentials, parseCredentials, saveCredentials, type Credentials } from "../../core/models/credentials";

export type Choice = { login: Credentials } | { chatModel: string };

const LOGIN = "login";

export async function saveChoice(secrets: vscode.SecretStorage, choice: Choice): Promise<void> {
  if ("chatModel" in choice) {
    await updateSettings({ provider: "vscode", model: choice.chatModel });
    await secrets.delete(LOGIN);
  } else if (choice.login.chatGpt) {
    // ChatGPT's tokens rotate, so the editor and the command line must share one file.
    await saveCredentials(choice.login, process.env);
    await forgetChoice(secrets);
  } else {
    await secrets.store(LOGIN, formatCredentials(choice.login));
    await updateSettings({}, choice.login);
  }
}

export async function forgetChoice(secrets: vscode.SecretStorage): Promise<void> {
  await secrets.delete(LOGIN);
  await updateSettings({});
}

export async function hasChoice(secrets: vscode.SecretStorage): Promise<boolean> {
  const provider = vscode.workspace.getConfiguration("kanzaki").get("provider");
  return provider === "vscode" || (await secrets.get(LOGIN)) !== undefined;
}

export async function savedLogin(secrets: vscode.SecretStorage): Promise<Credentials | undefined> {
  const text = await secrets.get(LOGIN);
  return text === undefined ? undefined : parseCredentials(text);
}

/** Clears the settings that are not given, because a leftover one would override a login, unless it agrees with it. */
async function updateSettings(
  values: Partial<Record<"provider" | "model" | "baseUrl", string>>,
  login?: Credentials,
): Promise<void> {
  const settings = vscode.workspace.getConfiguration("kanzaki");
  for (const name of ["provider", "model", "baseUrl"] as const) {
    const value = settings.inspect(name)?.globalValue;
    if (value !== values[name] && (value === undefined || value !== login?.[name])) {
      await settings.update(name, values[name], vscode.ConfigurationTarget.Global);
    }
  }
}
