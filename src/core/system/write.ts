import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Readers see the old content or the new, never a part. */
export function writeAtomically(
  path: string,
  content: string | Buffer,
  options: { private?: boolean; fsync?: boolean } = {},
) {
  mkdirSync(dirname(path), { recursive: true, mode: options.private ? 0o700 : undefined });
  writeFileAtomic.sync(path, content, { mode: options.private ? 0o600 : undefined, fsync: options.fsync });
}
