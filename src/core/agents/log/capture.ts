import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../git/checkout";
import { isSecretFile } from "../../git/secret";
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
  if (await isSecretFile(checkout, path)) {
    return "secret";
  }
  if (stats.size > MAX_FILE_BYTES) {
    return "oversized";
  }
  const bytes = readFileSync(absolute);
  return PRIVATE_KEY.test(bytes.toString("latin1").replaceAll("\0", "")) ? "secret" : bytes;
}
