import { join } from "node:path";
import { diff } from "../../git/diff";
import { entryOnDisk, type Entry } from "../../git/entry";
import type { Repository } from "../../git/repository";
import { readStatus, type Status } from "../../git/status";
import { foldersAbove, statsAt } from "../../system/files";
import type { ChangedFile } from "./file";
import { loadedBytes, loadFiles, MAX_LOADED_BYTES } from "./load";
import { withRenames } from "./renames";
import { isInScope, pathspecsOf, type Scope } from "./scope";

/** The working tree against the baseline, as last seen. */
export interface Changes extends Pick<Status, "branch" | "isRebasing"> {
  /** In order of their paths. */
  files: ReadonlyMap<string, ChangedFile>;
  /** The same, with each rename as a deleted file and a new one. A refresh starts from these. */
  unpaired: ReadonlyMap<string, ChangedFile>;
  /** Folders end in a slash. */
  ignored: ReadonlySet<string>;
}

export const NO_CHANGES: Changes = {
  files: new Map(),
  unpaired: new Map(),
  ignored: new Set(),
  branch: undefined,
  isRebasing: false,
};

/** Looks at `scope` again, and keeps what `previous` knows of the rest. */
export async function scan(repository: Repository, base: string, previous: Changes, scope: Scope): Promise<Changes> {
  const [tracked, { untracked, ignored, ...head }] = await askGit(repository, base, previous, scope);
  const entries = withUntracked(repository.root, tracked, untracked).filter(({ path }) => isInScope(scope, path));

  const kept = [...previous.unpaired.values()].filter(({ path }) => !isInScope(scope, path));
  const room = MAX_LOADED_BYTES - kept.reduce((sum, { sides }) => sum + loadedBytes(sides), 0);
  const files = [...kept, ...(await loadFiles(repository, entries, previous.unpaired, room))];
  files.sort((a, b) => (a.path < b.path ? -1 : 1));
  return {
    ...head,
    files: byPath(await withRenames(files)),
    unpaired: byPath(files),
    ignored: new Set([...[...previous.ignored].filter((path) => !isInScope(scope, path)), ...ignored]),
  };
}

function byPath(files: ChangedFile[]): Map<string, ChangedFile> {
  return new Map(files.map((file) => [file.path, file]));
}

/** Runs `git status` only if the diff is not enough, since each process blocks a large host for about 10 ms. */
async function askGit(
  repository: Repository,
  base: string,
  previous: Changes,
  scope: Scope,
): Promise<[Entry[], Status]> {
  const pathspecs = pathspecsOf(scope);
  const diffing = diff(repository.git, base, "disk", pathspecs);
  const statsOf = (path: string) => statsAt(join(repository.root, path));
  if (scope.some((path) => statsOf(path)?.isDirectory())) {
    return Promise.all([diffing, readStatus(repository, pathspecs)]);
  }

  const tracked = await diffing;
  const untracked = scope.filter((path) => statsOf(path) && !tracked.some((it) => it.path === path && it.onDisk));
  // A file that was untracked still is. A change to the index, the ignore rules or the branch puts a folder in the
  // scope.
  const wasUntracked = (path: string) => {
    const file = previous.unpaired.get(path);
    return file?.status === "added" && !file.sides.entry.edits;
  };
  const { branch, isRebasing } = previous;
  return untracked.every(wasUntracked)
    ? [tracked, { branch, isRebasing, untracked, ignored: [] }]
    : [tracked, await readStatus(repository, pathspecs)];
}

function withUntracked(root: string, tracked: Entry[], untracked: string[]): Entry[] {
  const entries = new Map(tracked.map((entry) => [entry.path, entry]));
  for (const name of untracked) {
    // A file that is not found is either gone or has a name that is not UTF-8. Reading it will tell which.
    const entry = entryOnDisk(root, name, "added") ?? { path: name, status: "added", kind: "file", onDisk: true };
    // Git calls a file deleted when it has left the index, even if it is still on disk.
    entries.set(entry.path, { ...entry, original: entries.get(entry.path)?.original });
  }
  return [...entries.values()];
}

export function isInIgnoredFolder({ ignored }: Changes, path: string): boolean {
  return foldersAbove(path).some((folder) => ignored.has(`${folder}/`));
}

/** Whether a write to `path` cannot change the view. A `.gitignore` may ignore itself, and still counts. */
export function isIrrelevant(changes: Changes, path: string): boolean {
  return isInIgnoredFolder(changes, path) || (changes.ignored.has(path) && !/(^|\/)\.git[a-z]+$/.test(path));
}
