import { splitLines } from "../text/lines";
import { readBlobs } from "./content/blobs";
import { MAX_FILE_BYTES } from "./content/read";
import { literal } from "./list";
import { isEmptySearch } from "./grep";
import type { Repository } from "./repository";
import { runCatFile, runGit, runGitForList } from "./run";

export interface CommittedFile {
  path: string;
  bytes: Buffer;
}

/** Where the content of an unfinished or undone operation came from. */
const RECENT_HEADS = ["HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "ORIG_HEAD", "FETCH_HEAD"];

async function grep({ git }: Repository, pattern: string, where: string[]): Promise<string[]> {
  const args = ["grep", "-z", "-l", "-E", "--no-color", "--no-recurse-submodules", "-e", pattern, ...where, "--"];
  return runGitForList(git, args).catch((error: unknown) => {
    if (isEmptySearch(error)) {
      return [];
    }
    throw error;
  });
}

/** The files on disk, untracked ones included, that match an extended regular expression. */
export function searchWorkingTree(repository: Repository, pattern: string): Promise<string[]> {
  return grep(repository, pattern, ["--untracked"]);
}

export function searchTracked(repository: Repository, pattern: string): Promise<string[]> {
  return grep(repository, pattern, []);
}

/** As they are in HEAD now, which may have moved since the repository was opened. */
export function readCommitted(repository: Repository, paths: string[]): Promise<CommittedFile[]> {
  return readNamed(
    repository,
    paths.map((path) => `HEAD:${path}`),
  );
}

/**
 * The committed content that a merge, reset or checkout may have put into `paths`: files that match `pattern` in the
 * recent heads, and those paths on each branch and in their last 90 days of history.
 */
export async function searchRecentCommits(repository: Repository, pattern: string, paths: string[]) {
  const history = [
    "rev-list",
    "--branches",
    "--remotes",
    "--tags",
    "--full-history",
    "--since=90.days",
    "-50",
    "--stdin",
  ];
  const pathspecs = paths.filter((path) => !path.includes("\n")).map((path) => `${literal(path)}\n`);
  const [heads, branches, earlier] = await Promise.all([
    lookUp(repository, RECENT_HEADS),
    runGit(repository.git, ["for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes"]),
    runGit(repository.git, history, `--\n${pathspecs.join("")}`),
  ]);
  const commits = new Set(heads.map(({ id }) => id));
  const matches = commits.size > 0 ? await grep(repository, pattern, [...commits]) : [];
  const tips = [...new Set(splitLines(branches + earlier))];
  return readNamed(repository, [...matches, ...tips.flatMap((tip) => paths.map((path) => `${tip}:${path}`))]);
}

/** Reads `revision:path` names. Each version of a file comes once, and one that does not exist is left out. */
async function readNamed(repository: Repository, names: string[]): Promise<CommittedFile[]> {
  const found = (await lookUp(repository, names)).filter(({ type, size }) => type === "blob" && size <= MAX_FILE_BYTES);
  const files = new Map(
    found.map(({ name, id }) => {
      const path = name.slice(name.indexOf(":") + 1);
      return [`${id}${path}`, { id, path }];
    }),
  );
  const blobs = await readBlobs(
    { root: repository.root, repository },
    found.map(({ id }) => id),
  );
  return [...files.values()].map(({ id, path }) => ({ path, bytes: blobs.get(id) ?? Buffer.alloc(0) }));
}

async function lookUp({ git }: Repository, names: string[]) {
  const asked = names.filter((name) => !name.includes("\n"));
  const answers = splitLines((await runCatFile(git, "--batch-check", asked)).toString());
  return asked.flatMap((name, index) => {
    const [, id, type, size] = /^(\w+) (\w+) (\d+)$/.exec(answers[index] ?? "") ?? [];
    return id ? { name, id, type, size: Number(size) } : [];
  });
}
