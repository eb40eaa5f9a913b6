import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../git/checkout";
import { isSecretPath } from "../../system/secrets";
import type { Content } from "./log";

const MAX_FILE_BYTES = 2_000_000;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY/;

/** A file as the log may keep it. */
export async function capture(checkout: Checkout, path: string): Promise<Content> {
  const absolute = join(checkout.root, path);
  const stats = lstatSync(absolute, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    return "absent";
  }
  if (isSecretPath(path) || (await isEncryptedInGit(checkout, path))) {
    return "secret";
  }
  if (stats.size > MAX_FILE_BYTES) {
    return "oversized";
  }
  const bytes = readFileSync(absolute);
  return PRIVATE_KEY.test(bytes.toString("latin1").replaceAll("\0", "")) ? "secret" : bytes;
}

/** Git is asked only in the few repositories that name such a filter at all. */
async function isEncryptedInGit({ root, gitDir }: Checkout, path: string): Promise<boolean> {
  const folders = path.split("/").map((_, depth, parts) => join(root, ...parts.slice(0, depth)));
  // A linked working tree takes its own from the main one's git directory, two folders up.
  const infos = [gitDir, join(gitDir, "..", "..")].map((folder) => join(folder, "info", "attributes"));
  const files = [...infos, ...folders.map((folder) => join(folder, ".gitattributes"))];
  const namesFilter = (file: string) => existsSync(file) && /filter=\S*(crypt|sops)/.test(readFileSync(file, "utf8"));
  return files.some(namesFilter) && (await import("./encrypted")).hasSecretFilter(root, path);
}
