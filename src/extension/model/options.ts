// The options of Choose Model, and the questions that each asks. They resolve to nothing when the user cancels.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { parseChoices, VARIABLES } from "../../core/models/choices";
import { credentialsPath, readCredentials, type Credentials } from "../../core/models/credentials";
import { PROVIDER_NAMES, PROVIDERS, type Provider } from "../../core/models/providers";
import { loginWithChatGpt, loginWithClaudeCli, loginWithKey, modelsOfLogin } from "../../core/setup/login";
import { withCancellableProgress } from "../progress";
import { askFor } from "./ask-for";
import { askForServer } from "./ask-for-server";
import { fullIdOf } from "./chat-model";
import type { Choice } from "./choice";

export interface ModelOption extends vscode.QuickPickItem {
  ask(): Promise<Choice | undefined>;
}

/** Choosing again the provider or the server of the `current` login keeps its other values. */
export function modelOptions(current: Credentials | undefined): ModelOption[] {
  const withKey = (provider: Provider, label: string): ModelOption => ({
    label: `$(key) ${label}`,
    description: t`Code goes to ${destinationOf(provider)}`,
    ask: () => askForKey(current?.provider === provider && !current.baseUrl ? current : { provider }, label),
  });
  return [
    {
      label: `$(sparkle) ${t`One of the editor's models`}`,
      description: t`Code goes to its provider, such as GitHub Copilot`,
      ask: askForChatModel,
    },
    ...PROVIDER_NAMES.map((provider) => withKey(provider, t`${PROVIDERS[provider].label} key`)),
    { label: `$(account) ${t`ChatGPT sign-in`}`, description: t`Code goes to OpenAI, on your plan`, ask: signIn },
    {
      label: `$(terminal) ${t`Claude CLI`}`,
      description: t`Code goes wherever your claude command sends it`,
      ask: findClaude,
    },
    {
      label: `$(server) ${t`Local or compatible server`}`,
      description: t`Code goes to the address that you give`,
      ask: () => askForServer(current).then((login) => login && { login }),
    },
  ];
}

/** The provider's host, or the name of the variable that sends its requests to a gateway. */
function destinationOf(provider: Provider): string {
  const { url, urlVariable } = PROVIDERS[provider];
  return [VARIABLES.baseUrl, urlVariable].find((name) => process.env[name]?.trim()) ?? new URL(url).host;
}

async function askForChatModel(): Promise<Choice | undefined> {
  const offered = await vscode.lm.selectChatModels();
  if (offered.length === 0) {
    throw new Error(t`The editor has no chat model. Sign in to one, such as GitHub Copilot, or choose another way.`);
  }
  const items = offered.map((chat) => ({ label: chat.name, description: fullIdOf(chat) }));
  const options = { title: t`The Editor's Models`, matchOnDescription: true, ignoreFocusOut: true };
  const picked = await vscode.window.showQuickPick(items, options);
  return picked && { chatModel: picked.description };
}

/** Keeps the address, the model and the limits of `login`. */
export async function askForKey(login: Credentials, title: string): Promise<Choice | undefined> {
  const prompt = t`Paste the key. It is kept in the editor's secret storage.`;
  // A server may take any provider's key, or none.
  const read = (apiKey: string) =>
    login.baseUrl ? parseChoices({ apiKey }) : loginWithKey({ provider: login.provider, apiKey });
  const typed = await askFor({ title, prompt, password: true }, read);
  return typed && { login: { ...login, apiKey: typed.apiKey } };
}

async function findClaude(): Promise<Choice | undefined> {
  const login = await withCancellableProgress(t`Looking for the Claude CLI…`, () =>
    loginWithClaudeCli({}, process.env),
  );
  return login && { login };
}

async function signIn(): Promise<Choice | undefined> {
  const { env } = process;
  const { credentials, problem } = await readCredentials(env);
  if (problem !== undefined || (credentials && !credentials.chatGpt)) {
    const detail = t`A ChatGPT sign-in is shared with the command line, so it takes the place of ${credentialsPath(env)}.`;
    const question = t`Replace the command line's login?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, t`Replace`))) {
      return undefined;
    }
  }
  const login = await withCancellableProgress(t`Sign in to ChatGPT in your browser…`, (signal) =>
    loginWithChatGpt({}, { env, signal, openBrowser }),
  );
  return login && { login: { ...login, model: await pickPlanModel(login) } };
}

/** Escape keeps the model that the sign-in chose, so that the sign-in is not lost. */
async function pickPlanModel(login: Credentials): Promise<string | undefined> {
  const names = await modelsOfLogin(login);
  const options = { title: t`Your Plan's Models`, ignoreFocusOut: true };
  return (names.length > 1 ? await vscode.window.showQuickPick(names, options) : undefined) ?? login.model;
}

async function openBrowser(url: string): Promise<void> {
  // In a remote window, this forwards the port that the browser comes back to.
  await vscode.env.asExternalUri(vscode.Uri.parse(new URL(url).searchParams.get("redirect_uri") ?? url));
  void vscode.window
    .showInformationMessage(t`If your browser does not open the sign-in, paste its link there.`, t`Copy Link`)
    .then((copy) => (copy ? vscode.env.clipboard.writeText(url) : undefined));
  await vscode.env.openExternal(vscode.Uri.parse(url));
}
