// Made when the tests run, so that the repository holds nothing that looks like a secret.
import { createHash, generateKeyPairSync } from "node:crypto";

/** The same letters and digits for the same seed. */
export function noise(length: number, seed = ""): string {
  const hash = createHash("shake256", { outputLength: 2 * length }).update(seed);
  return hash.digest("base64").replace(/\W/g, "").slice(0, length);
}

export const GITHUB_TOKEN = `ghp_${noise(36)}`;

export function privateKey(): string {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-384" });
  return privateKey.export({ type: "pkcs8", format: "pem" }) as string;
}

export function inRows(text: string, width = 64): string[] {
  return text.match(new RegExp(`.{1,${width}}`, "g"))!;
}
