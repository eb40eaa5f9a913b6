// Agent hooks load this after every edit, so it imports nothing heavy.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { foldersAboveAll, unlessMissing } from "../system/files";
import { isEncryptingFilter, isSecretPath } from "../system/secrets";
import { projectOf, type Checkout } from "./checkout";
import type { Repository } from "./repository";

/** By its name, or because a tool such as git-crypt keeps it plain on disk only. */
export async function isSecretFile(checkout: Checkout | Repository, path: string): Promise<boolean> {
  if (isSecretPath(path)) {
    return true;
  }
  if (!mayEncrypt(checkout, [path])) {
    return false;
  }
  const { listAttributes } = await import("./list");
  const attributes = await listAttributes(await projectOf(checkout), "disk", [path], ["filter"]);
  return isEncryptingFilter(attributes.get(path)?.filter);
}

/** Whether a .gitattributes on disk above these paths names such a filter at all. Few do, so git is seldom asked. */
export function mayEncrypt({ root, gitDir }: Checkout, paths: string[]): boolean {
  // A linked working tree takes its own from the main one's git directory, two folders up.
  const infos = [gitDir, join(gitDir, "..", "..")].map((folder) => join(folder, "info", "attributes"));
  const inFolders = ["", ...foldersAboveAll(paths)].map((folder) => join(root, folder, ".gitattributes"));
  return [...infos, ...inFolders].some(namesEncryptingFilter);
}

function namesEncryptingFilter(file: string): boolean {
  const text = unlessMissing(() => statSync(file, { throwIfNoEntry: false }))?.isFile()
    ? readFileSync(file, "utf8")
    : "";
  return (text.match(/filter=\S+/g) ?? []).some(isEncryptingFilter);
}
