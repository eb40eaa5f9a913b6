// The steps that resolving and editing share: find the scars as they are now, and work out their files' new bytes.
import { t } from "@vscode/l10n";
import type { Repository } from "../../git/repository";
import { KanzakiError } from "../../system/error";
import type { TextEdit } from "../../text/ranges";
import { isWritable, type Replacement } from "../files/replace-bytes";
import type { TextFile } from "../files/text-file";
import { scanScars } from "../list/list";
import type { Scar } from "../scar";

export type ScarKey = Pick<Scar, "id" | "path">;

export interface FileWithScars {
  path: string;
  source: TextFile;
  scars: Scar[];
}

/** Groups the scars by file. Throws if one of them is no longer open. */
export async function loadOpenScars(repository: Repository, keys: ScarKey[]): Promise<FileWithScars[]> {
  const paths = keys.map(({ path }) => path);
  const { scars, files } = await scanScars(repository, paths);
  const found = keys.map(({ id, path }) => {
    const scar = scars.find((it) => it.id === id);
    if (!scar) {
      throw new KanzakiError("bad-input", t`The scar ${id} is no longer open in ${path}. List the scars again.`);
    }
    return scar;
  });
  return files.map(({ path, source }) => ({ path, source, scars: found.filter((scar) => scar.path === path) }));
}

/** Empty if there are no edits. */
export function replacementsOf({ root }: Repository, path: string, source: TextFile, edits: TextEdit[]): Replacement[] {
  if (edits.length === 0) {
    return [];
  }
  if (!isWritable(root, path)) {
    throw new KanzakiError("bad-input", t`${path} is read-only or has a hard link. Change the comment by hand.`);
  }
  const after = source.withEdits(...edits);
  if (!after) {
    throw cannotEncode(path);
  }
  return [{ path, before: source.bytes, after }];
}

export function cannotEncode(path: string): KanzakiError {
  return new KanzakiError(
    "bad-input",
    t`The encoding of ${path} cannot take this change. Keep to ASCII, or change the comment by hand.`,
  );
}
