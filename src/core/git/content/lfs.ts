// Git LFS commits a pointer in place of a file, and keeps the file in a store of its own.
import { join, resolve } from "node:path";
import type { Repository } from "../repository";
import { runGit } from "../run";

const POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-\d-\w+ sha256:\w{64}\r?\n)*oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*$/;
const MAX_POINTER_BYTES = 1024;

/** The id of the object that these bytes point at, if they are a pointer. */
export function lfsObjectId(bytes: Buffer | undefined): string | undefined {
  return bytes && bytes.length < MAX_POINTER_BYTES ? POINTER.exec(bytes.toString())?.[1] : undefined;
}

/** Where each object is, once it has been fetched. A review downloads nothing. */
export async function lfsObjectPaths({ git, commonDir }: Repository): Promise<(id: string) => string> {
  const storage = (await runGit(git, ["config", "--default", "lfs", "--get", "lfs.storage"])).trim();
  return (id) => join(resolve(commonDir, storage), "objects", id.slice(0, 2), id.slice(2, 4), id);
}
