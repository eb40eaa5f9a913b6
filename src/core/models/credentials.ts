import { existsSync } from "node:fs";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { KanzakiError, messageOf } from "../system/error";
import { readIfPresent } from "../system/files";
import { formatVersioned, STORE_VERSION } from "../storage/json-store";
import { removeWithDrafts, writeAtomically } from "../storage/write";
import { ownFolder } from "../system/home";
import { withLock } from "../storage/lock";
import { parseJson } from "../system/json";
import { decodeSettings } from "../text/decode-lines";
import { parseChoices, type ModelSettings } from "./choices";
import { PROVIDER_NAMES } from "./providers";

const chatGptShape = z.object({
  /** Who issued the tokens, and the API that they are for. They go to no other address. */
  issuer: z.url(),
  resource: z.url(),
  clientId: z.string(),
  email: z.optional(z.string()),
  accessToken: z.string(),
  refreshToken: z.string(),
  expiresAt: z.string(),
});

const credentialsShape = z.object({
  provider: z.enum(PROVIDER_NAMES),
  apiKey: z.optional(z.string()),
  baseUrl: z.optional(z.string()),
  model: z.optional(z.string()),
  concurrency: z.optional(z.number()),
  contextTokens: z.optional(z.number()),
  timeout: z.optional(z.number()),
  effort: z.optional(z.string()),
  useClaudeCli: z.optional(z.boolean()),
  chatGpt: z.optional(chatGptShape),
  /** Kanzaki 0.3 saved a token that was issued to another program. It is never sent. */
  oauthToken: z.optional(z.string()),
});

/** One saved login. */
export type Credentials = z.output<typeof credentialsShape>;
export type ChatGptTokens = z.output<typeof chatGptShape>;

export function credentialsPath(env: NodeJS.ProcessEnv): string {
  return join(ownFolder(env), "credentials.json");
}

export function settingsOf({ provider, apiKey, baseUrl, model, effort, ...counts }: Credentials): ModelSettings {
  const [concurrency, contextTokens, timeout] = [counts.concurrency, counts.contextTokens, counts.timeout].map(
    (count) => count?.toString(),
  );
  return parseChoices({ provider, apiKey, baseUrl, model, concurrency, contextTokens, timeout, effort });
}

export function formatCredentials(credentials: Credentials): string {
  return `${formatVersioned(credentials, 2)}\n`;
}

/** Throws a `KanzakiError` that says what is wrong with the text, and never quotes it. */
export function parseCredentials(text: string): Credentials {
  const fields = parseJson(text, z.record(z.string(), z.unknown()));
  if (!fields) {
    throw new KanzakiError("bad-input", t`It is not a valid JSON object.`);
  }
  if (Number(fields.version) > STORE_VERSION) {
    throw new KanzakiError("bad-input", t`A newer Kanzaki wrote it.`);
  }
  const { data: credentials, error } = z.safeParse(credentialsShape, fields);
  if (error) {
    const names = error.issues.map(({ path }) => path.join(".")).join(", ");
    throw new KanzakiError("bad-input", t`A value is missing or wrong: ${names}.`);
  }
  // Check the values now, so that an error names this file.
  settingsOf(credentials);
  return credentials;
}

/** An unusable file gives a `problem` and does not throw, because flags or variables may name a model. */
export async function readCredentials(
  env: NodeJS.ProcessEnv,
): Promise<{ credentials?: Credentials; problem?: string }> {
  const path = credentialsPath(env);
  try {
    const bytes = readIfPresent(path);
    return { credentials: bytes && parseCredentials(await decodeSettings(bytes, path)) };
  } catch (error) {
    return { problem: t`${path} was not used. ${messageOf(error)} Run kanzaki login to replace it.` };
  }
}

export function saveCredentials(credentials: Credentials, env: NodeJS.ProcessEnv): Promise<void> {
  return withCredentialsLocked(env, (save) => save(credentials));
}

/** Resolves to what was there, which is nothing when there was no file. */
export async function removeCredentials(env: NodeJS.ProcessEnv): Promise<{ credentials?: Credentials } | undefined> {
  if (!existsSync(credentialsPath(env))) {
    removeWithDrafts(credentialsPath(env));
    return undefined;
  }
  return withCredentialsLocked(env, async () => {
    const removed = await readCredentials(env);
    removeWithDrafts(credentialsPath(env));
    return removed;
  });
}

/** Every change to the file is made under one lock, which the editor, the command line and hooks share. */
export function withCredentialsLocked<Result>(
  env: NodeJS.ProcessEnv,
  change: (save: (credentials: Credentials) => void) => Result | Promise<Result>,
): Promise<Result> {
  const path = credentialsPath(env);
  return withLock(path, () =>
    change((credentials) => writeAtomically(path, formatCredentials(credentials), { private: true })),
  );
}
