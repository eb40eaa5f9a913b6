import { join } from "node:path";
import { t } from "@vscode/l10n";
import { listPaths } from "../../git/list";
import type { Project } from "../../git/repository";
import { statePath } from "../../git/state";
import { KanzakiError } from "../../system/error";
import { isOutside, pathFrom, realPath } from "../../system/files";
import { writeIfMissing } from "../../storage/write";
import { Cache } from "../../storage/cache";

export interface CacheOptions {
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  /** In place of the git directory, for CI to keep. */
  cacheDir?: string;
  /** Reads the cache, and stores nothing. */
  dryRun?: boolean;
}

export async function openCache(project: Project, { cache, cacheDir, dryRun }: CacheOptions): Promise<Cache> {
  if (cache === false) {
    return new Cache(undefined);
  }
  const folder = cacheDir
    ? await ownFolderIn(cacheDir, project, dryRun)
    : project.repository && statePath(project.repository, "cache");
  return new Cache(folder, { readOnly: dryRun });
}

/** The cache prunes its folder, so it takes one of its own. Tracked verdicts would be a change's word about itself. */
async function ownFolderIn(cacheDir: string, { root, repository }: Project, dryRun = false): Promise<string> {
  const chosen = join(cacheDir, "kanzaki-cache");
  const folder = realPath(chosen);
  const inside = [chosen, folder].map((path) => pathFrom(root, path)).filter((path) => !isOutside(path));
  const tracked =
    repository && inside.length > 0
      ? await listPaths(repository, "tracked", ...inside.map((path) => `:(literal,icase)${path}`))
      : [];
  if (tracked.length > 0) {
    throw new KanzakiError(
      "unsafe-path",
      t`The cache in ${cacheDir} is tracked by git, so it cannot be trusted. Use a folder outside the repository.`,
    );
  }
  if (!dryRun) {
    writeIfMissing(join(folder, ".gitignore"), "*\n");
  }
  return join(folder, "verdicts");
}
