// Where the pre-commit hook belongs.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Repository } from "../git/repository";
import { runGit } from "../git/run";
import { realPath } from "../system/files";

export interface HooksFolder {
  path: string;
  /** Husky 5 to 8 have git run the user's scripts. Husky 9 runs them itself, with `sh`, whatever their mode. */
  husky?: "sourced" | "wrapped";
  /** Git is set to use husky's folder, which is missing, so no hook runs. */
  needsHuskyInstall?: boolean;
}

/** The folder that git uses now, and the one that husky will make it use. */
export async function hooksFolders({ git, root }: Repository): Promise<[HooksFolder, ...HooksFolder[]]> {
  const path = realPath(resolve(root, (await runGit(git, ["rev-parse", "--git-path", "hooks"])).trimEnd()));
  const isWrapped = existsSync(join(path, "h"));
  // Git ignores husky's own folder, so a new worktree has the setting but not the folder.
  if (basename(path) === "_" && (isWrapped || basename(dirname(path)) === ".husky")) {
    return [{ path: dirname(path), husky: "wrapped", needsHuskyInstall: !isWrapped }];
  }
  if (existsSync(join(path, "_", "husky.sh"))) {
    return [{ path, husky: "sourced" }];
  }
  const husky = join(root, ".husky");
  const isWaiting = path !== husky && existsSync(husky) && realPath(husky) === husky;
  return isWaiting ? [{ path }, { path: husky, husky: "wrapped" }] : [{ path }];
}
