import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { t } from "@vscode/l10n";
import { recoverInterruptedEdit } from "../storage/edit-in-place";
import { KanzakiError } from "../system/error";
import { readIfPresent, realPath } from "../system/files";
import { splitLines } from "../text/lines";
import { gitNotFound, runGit, type Git } from "./run";

/** A repository as it stood when it was opened. Open it again for each review. */
export interface Repository {
  root: string;
  git: Git;
  /** Private to this working tree. */
  gitDir: string;
  /** Shared by all working trees. */
  commonDir: string;
  /** What the next commit will descend from: two or more in a merge, and the empty tree before the first commit. */
  parents: [string, ...string[]];
}

/** Where a review runs. Naming files works in any folder; every other source needs the repository. */
export interface Project {
  root: string;
  repository: Repository | undefined;
}

export interface OpenOptions {
  gitPath?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

const OLDEST_GIT = "2.25";

const PINNED = {
  // Messages that can be recognised.
  LC_ALL: "C",
  // No `index.lock` to get in the way of the user's own commit.
  GIT_OPTIONAL_LOCKS: "0",
  // A hook inherits these from its caller, and they change what a pathspec means.
  GIT_LITERAL_PATHSPECS: "0",
  GIT_GLOB_PATHSPECS: "0",
  GIT_NOGLOB_PATHSPECS: "0",
  GIT_ICASE_PATHSPECS: "0",
};

export async function openProject(folder: string, options: OpenOptions = {}): Promise<Project> {
  const { GIT_DIR, GIT_WORK_TREE, ...env } = { ...(options.env ?? process.env), ...PINNED } as Git["env"];
  const binary = options.gitPath ?? (process.platform === "win32" ? gitOnWindowsPath(env) : "git");
  const locateWith = (extra: Git["env"]) =>
    locate({ binary, cwd: folder, env: { ...env, ...extra }, signal: options.signal });

  let repository = await locateWith(GIT_DIR && GIT_WORK_TREE ? { GIT_DIR, GIT_WORK_TREE } : {});
  // With GIT_DIR alone, git takes the current folder for the root. So use it only if it names another repository.
  if (GIT_DIR && repository?.gitDir !== realPath(resolve(folder, GIT_DIR))) {
    repository = (await locateWith({ GIT_DIR })) ?? repository;
  }
  if (repository) {
    await recoverInterruptedEdit(repository.gitDir);
  }
  return { root: repository?.root ?? realPath(resolve(folder)), repository };
}

export function requireRepository({ root, repository }: Project, advice = t`Run git init first.`): Repository {
  if (!repository) {
    throw new KanzakiError("no-repository", t`${root} is not in a git repository. ${advice}`);
  }
  return repository;
}

export function emptyTree(hashName: string): string {
  return createHash(hashName).update("tree 0\0").digest("hex");
}

/** By default Windows looks in the current folder first, where a repository could keep a git.exe of its own. */
function gitOnWindowsPath(env: Git["env"]): string {
  const [, path = ""] = Object.entries(env).find(([name]) => name.toUpperCase() === "PATH") ?? [];
  const folders = path.replaceAll('"', "").split(delimiter).filter(isAbsolute);
  const binary = folders.map((folder) => join(folder, "git.exe")).find(existsSync);
  if (!binary) {
    throw gitNotFound();
  }
  return binary;
}

async function locate(git: Git): Promise<Repository | undefined> {
  const options = ["--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format"];
  const answers = await runGit(git, ["rev-parse", ...options, "--revs-only", "HEAD"]).catch((error: unknown) => {
    if (error instanceof KanzakiError && error.code === "no-repository") {
      return undefined;
    }
    throw error;
  });
  if (answers === undefined) {
    return undefined;
  }

  const [top = "", ownDir = "", sharedDir = "", hashName = "", head] = splitLines(answers);
  // Git prints back an option that it does not know.
  if (hashName.startsWith("--")) {
    throw new KanzakiError("git-failed", t`This git is too old. Install version ${OLDEST_GIT} or later.`);
  }
  const root = realPath(top);
  const gitDir = realPath(ownDir);
  return {
    root,
    gitDir,
    commonDir: realPath(resolve(realPath(git.cwd), sharedDir)),
    git: { ...git, cwd: root, env: { ...git.env, GIT_DIR: gitDir, GIT_WORK_TREE: root } },
    parents: [head ?? emptyTree(hashName), ...splitLines(readIfPresent(join(gitDir, "MERGE_HEAD"))?.toString() ?? "")],
  };
}
