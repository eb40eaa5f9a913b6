import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../git/checkout";
import { isSecretFile } from "../../git/secret";
import { maskSecrets } from "../../text/mask-secrets";
import type { Content } from "./log";

const MAX_FILE_BYTES = 2_000_000;

/** A file as the log may keep it. */
export async function capture(checkout: Checkout, path: string): Promise<Content> {
  const absolute = join(checkout.root, path);
  const stats = lstatSync(absolute, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    return "absent";
  }
  if (await isSecretFile(checkout, path)) {
    return "secret";
  }
  if (stats.size > MAX_FILE_BYTES) {
    return "oversized";
  }
  const bytes = readFileSync(absolute);
  // Latin-1 gives every other byte back as it was. In UTF-16, a secret shows only once the NULs are gone.
  const text = bytes.toString("latin1");
  const narrow = text.replaceAll("\0", "");
  if (/-----BEGIN [A-Z ]*PRIVATE KEY/.test(narrow)) {
    return "secret";
  }
  const masked = maskSecrets(narrow);
  return masked === narrow ? bytes : narrow === text ? Buffer.from(masked, "latin1") : "secret";
}
