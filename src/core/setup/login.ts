// Each way to set up a model ends in `Credentials`. The host keeps them: in the file, or in the editor's SecretStorage.
import { t } from "@vscode/l10n";
import type { SignInOptions } from "../models/chatgpt/sign-in";
import { issuerOf, parseChoices, type Choices } from "../models/choices";
import { removeCredentials, type Credentials } from "../models/credentials";
import { DEFAULT_PROVIDER, PROVIDERS } from "../models/providers";
import { KanzakiError, messageOf } from "../system/error";

/** Settings that any kind of login can save. */
export type Preferences = Pick<Choices, "model" | "concurrency" | "contextTokens" | "timeout" | "effort">;

export function loginWithKey(choices: Preferences & Pick<Choices, "provider" | "apiKey">): Credentials {
  const { provider = DEFAULT_PROVIDER, apiKey } = parseChoices(choices);
  if (!apiKey) {
    throw new KanzakiError("bad-input", t`No key was given, so nothing was saved.`);
  }
  const issuer = issuerOf(apiKey) ?? provider;
  if (issuer !== provider) {
    throw new KanzakiError("bad-input", t`That key is one from ${issuer}. Log in to ${issuer} with it.`);
  }
  return { provider, apiKey, ...preferencesIn(choices) };
}

/** The provider names the protocol that the server speaks. A key is optional. */
export function loginWithServer(choices: Choices): Credentials {
  const { provider = DEFAULT_PROVIDER, baseUrl, apiKey, model } = parseChoices(choices);
  if (!baseUrl || !model) {
    throw new KanzakiError(
      "bad-input",
      t`The server did not list its models. Check that it is running and that the base URL is right (most end in /v1), or name the model with --model.`,
    );
  }
  return { provider, baseUrl, apiKey, ...preferencesIn(choices) };
}

export async function loginWithClaudeCli(choices: Preferences, env: NodeJS.ProcessEnv): Promise<Credentials> {
  const preferences = preferencesIn(choices);
  const { isClaudeSignedIn } = await import("../models/claude-cli");
  const isSignedIn = await isClaudeSignedIn(env).catch((error: unknown) => {
    throw new KanzakiError("bad-input", messageOf(error));
  });
  if (!isSignedIn) {
    throw new KanzakiError("bad-input", t`The Claude CLI is not signed in. Run claude auth login, then try again.`);
  }
  return { provider: "anthropic", useClaudeCli: true, ...preferences };
}

/** The result must be saved in the file, where every process finds the renewed tokens. Rejects when cancelled. */
export async function loginWithChatGpt(choices: Preferences, options: SignInOptions): Promise<Credentials> {
  const preferences = preferencesIn(choices);
  const { signIn } = await import("../models/chatgpt/sign-in");
  const login = { provider: "openai", chatGpt: await signIn(options), ...preferences } as const;
  // Plans differ, so the default model may not be in this one.
  const offered = login.model ? [] : await modelsOfLogin(login);
  return { ...login, model: login.model ?? (offered.includes(PROVIDERS.openai.model) ? undefined : offered[0]) };
}

/** The models of a ChatGPT sign-in that was just made. */
export async function modelsOfLogin({ chatGpt }: Credentials): Promise<string[]> {
  const { listPlanModels } = await import("../models/chatgpt/models");
  return chatGpt ? listPlanModels({ url: chatGpt.resource, apiKey: chatGpt.accessToken }) : [];
}

/** Deletes the file, whatever is in it, and says what happened. */
export async function logout(env: NodeJS.ProcessEnv): Promise<string> {
  const removed = await removeCredentials(env);
  if (!removed) {
    return t`No login was saved.`;
  }
  const tokens = removed.credentials?.chatGpt;
  if (tokens && !(await (await import("../models/chatgpt/renewal")).revoke(tokens))) {
    return t`The saved login was removed, but OpenAI did not confirm the sign-out. Disconnect Kanzaki in ChatGPT's settings.`;
  }
  return t`The saved login was removed.`;
}

function preferencesIn(choices: Preferences) {
  const { model, concurrency, contextTokens, timeout, effort } = parseChoices(choices);
  return { model, concurrency, contextTokens, timeout, effort };
}
