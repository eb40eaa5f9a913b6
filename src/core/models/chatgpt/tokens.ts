import { t } from "@vscode/l10n";
import { messageOf } from "../../system/error";
import { readCredentials, withCredentialsLocked, type ChatGptTokens } from "../credentials";
import { ModelError } from "../model";

/** A token that expires within this time is renewed first. */
const MARGIN_MS = 60_000;

/** The saved token for `resource`. A refresh token works once, so renewal is under the lock and is never cancelled. */
export async function freshAccessToken(resource: string, env: NodeJS.ProcessEnv): Promise<string> {
  const { chatGpt } = await readSignIn(resource, env);
  if (isFresh(chatGpt)) {
    return chatGpt.accessToken;
  }
  return withCredentialsLocked(env, async (save) => {
    // Another request or process may have refreshed it, or signed out, during the wait for the lock.
    const latest = await readSignIn(resource, env);
    if (!isFresh(latest.chatGpt)) {
      // Check that the file is writable before the refresh token is used up.
      save(latest);
      latest.chatGpt = await (await import("./renewal")).refresh(latest.chatGpt);
      save(latest);
    }
    return latest.chatGpt.accessToken;
  }).catch((error: unknown) => {
    throw error instanceof ModelError ? error : new ModelError("denied", messageOf(error));
  });
}

async function readSignIn(resource: string, env: NodeJS.ProcessEnv) {
  const { credentials } = await readCredentials(env);
  if (credentials?.chatGpt?.resource !== resource) {
    throw new ModelError("denied", t`You are signed out of ChatGPT. Run kanzaki login --use-chatgpt.`);
  }
  return { ...credentials, chatGpt: credentials.chatGpt };
}

function isFresh({ expiresAt }: ChatGptTokens): boolean {
  return Date.parse(expiresAt) - Date.now() > MARGIN_MS;
}
