import { t } from "@vscode/l10n";
import { messageOf } from "../../system/error";
import { readCredentials, withCredentialsLocked, type ChatGptTokens } from "../credentials";
import { ModelError } from "../model";

/** A token must outlast the start of its request. */
const MARGIN_MS = 60_000;

/** The saved token for `resource`. A refresh token works once, so it is spent under the lock and never cancelled. */
export async function freshAccessToken(resource: string, env: NodeJS.ProcessEnv): Promise<string> {
  const { chatGpt } = await readSignIn(resource, env);
  if (isFresh(chatGpt)) {
    return chatGpt.accessToken;
  }
  return withCredentialsLocked(env, async (save) => {
    // Another request or process may have refreshed it, or signed out, during the wait for the lock.
    const latest = await readSignIn(resource, env);
    if (!isFresh(latest.chatGpt)) {
      // If the file cannot be written, that must show while the old token is still good.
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
