import { homedir } from "node:os";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { KanzakiError } from "../system/error";
import { readIfPresent } from "../system/files";
import { parseJson } from "../system/json";
import { decodeSettings } from "../system/text";

const credentialsShape = z.object({
  provider: z.enum(["openai", "anthropic"]),
  apiKey: z.optional(z.string()),
});

export type Credentials = z.output<typeof credentialsShape>;

export async function readCredentials(): Promise<Credentials | undefined> {
  const path = join(homedir(), ".config", "kanzaki", "credentials.json");
  const bytes = readIfPresent(path);
  const credentials = bytes && parseJson(await decodeSettings(bytes, path), credentialsShape);
  if (bytes && !credentials) {
    throw new KanzakiError("bad-input", t`${path} is damaged. Repair it, or delete it and set the key again.`);
  }
  return credentials;
}
