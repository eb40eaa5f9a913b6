// Agent hooks load this after every edit, so it imports nothing heavy.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isEncryptingFilter, isSecretPath } from "../system/secrets";
import type { Checkout } from "./checkout";
import type { Repository } from "./repository";

/** By its name, or because a tool such as git-crypt keeps it plain on disk only. */
export async function isSecretFile(checkout: Checkout | Repository, path: string): Promise<boolean> {
  if (isSecretPath(path)) {
    return true;
  }
  // Git is asked only in the few repositories that name such a filter at all.
  if (!attributeFilesOf(checkout, path).some(namesEncryptingFilter)) {
    return false;
  }
  const [{ listAttributes }, { openProject }] = await Promise.all([import("./list"), import("./repository")]);
  const project = "git" in checkout ? { root: checkout.root, repository: checkout } : await openProject(checkout.root);
  const attributes = await listAttributes(project, "disk", [path], ["filter"]);
  return isEncryptingFilter(attributes.get(path)?.filter);
}

function attributeFilesOf({ root, gitDir }: Checkout, path: string): string[] {
  const folders = path.split("/").map((_, depth, parts) => join(root, ...parts.slice(0, depth)));
  // A linked working tree takes its own from the main one's git directory, two folders up.
  const infos = [gitDir, join(gitDir, "..", "..")].map((folder) => join(folder, "info", "attributes"));
  return [...infos, ...folders.map((folder) => join(folder, ".gitattributes"))];
}

function namesEncryptingFilter(file: string): boolean {
  return existsSync(file) && (readFileSync(file, "utf8").match(/filter=\S+/g) ?? []).some(isEncryptingFilter);
}
