import type { Checkout } from "../git/checkout";
import { isSecretFile } from "../git/secret";
import { readDisk } from "../storage/disk";
import { mayHoldSecret } from "../text/may-hold-secret";
import type { Content } from "./log";

const MAX_FILE_BYTES = 2_000_000;

/** Reads a file for the log, with its secrets masked. */
export async function capture(checkout: Checkout, path: string): Promise<Content> {
  const item = readDisk(checkout.root, path, MAX_FILE_BYTES);
  if (item.kind === "absent" || item.kind === "symlink") {
    return "absent";
  }
  if (await isSecretFile(checkout, path)) {
    return "secret";
  }
  if (item.kind !== "file") {
    return item.kind === "oversized" ? "oversized" : "unknown";
  }
  const { bytes } = item;
  // Latin-1 gives every other byte back as it was. In UTF-16, a secret shows only once the NULs are gone.
  const text = bytes.toString("latin1");
  const narrow = text.replaceAll("\0", "");
  if (!mayHoldSecret(narrow)) {
    return bytes;
  }
  if (/-----BEGIN [A-Z ]*PRIVATE KEY/.test(narrow)) {
    return "secret";
  }
  const masked = (await import("../text/mask-secrets")).maskSecrets(narrow);
  return masked === narrow ? bytes : narrow === text ? Buffer.from(masked, "latin1") : "secret";
}
