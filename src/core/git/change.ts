import { lstatSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { isOutside, pathFrom, realPath, unlessMissing } from "../system/files";
import { diff, type Side } from "./diff";
import type { Entry } from "./entry";
import { entriesOnDisk, listPaths, listWorkingTree, literal } from "./list";
import { requireRepository, type Project, type Repository } from "./repository";
import { runGit, type Git } from "./run";

/** What to review. The paths of "files" are absolute, or start at the project's root. */
export type Source =
  | { kind: "staged" }
  /** With `since`, that commit or tree stands in for HEAD. Unlike a range, this has the untracked files. */
  | { kind: "working-tree"; since?: string }
  /** As in a merge, a line that one of `otherParents` has is not part of the change. */
  | { kind: "range"; range: string; otherParents?: string[] }
  | { kind: "files"; paths: string[] }
  | { kind: "all" };

export interface Change {
  entries: Entry[];
  /** Where the reviewed content lives. */
  side: Side;
  /** The revision that it is compared with. */
  base?: string;
  /** For a range, as git log takes it. */
  commits?: string;
}

export async function listChange(project: Project, source: Source): Promise<Change> {
  const { entries, ...sides } = await listUnsorted(project, source);
  // A path that left the index but not the disk is both deleted and untracked. The file on disk counts.
  const distinct = new Map(entries.map((entry) => [entry.path, entry]));
  return { ...sides, entries: [...distinct.values()].sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

async function listUnsorted(project: Project, source: Source): Promise<Change> {
  if (source.kind === "files") {
    return { side: "disk", entries: await namedFiles(project, source.paths) };
  }
  const repository = requireRepository(project, t`Run git init, or name the files to review.`);
  switch (source.kind) {
    case "staged":
      return { base: repository.parents[0], side: "index", entries: await againstParents(repository, "index") };
    case "working-tree": {
      const parents: Repository["parents"] = source.since === undefined ? repository.parents : [source.since];
      const [tracked, untracked] = await Promise.all([
        againstParents({ ...repository, parents }, "disk"),
        listPaths(repository, "untracked"),
      ]);
      const entries = [...tracked, ...entriesOnDisk(project.root, untracked, "added")];
      return { base: parents[0], side: "disk", entries };
    }
    case "range": {
      const { base, side } = await resolveRange(repository, source.range);
      const commits = `${base}..${typeof side === "object" ? side.tree : "HEAD"}`;
      const parents: Repository["parents"] = [base, ...(source.otherParents ?? [])];
      return { base, side, commits, entries: await againstParents({ ...repository, parents }, side) };
    }
    case "all":
      return { side: "disk", entries: await listWorkingTree(repository, "tracked") };
  }
}

/** In a merge, a file that equals one parent's was reviewed when it was committed there. */
async function againstParents({ git, parents }: Repository, side: Side): Promise<Entry[]> {
  const [entries = [], ...others] = await Promise.all(parents.map((parent) => diff(git, parent, side)));
  const othersByPath = others.map((other) => new Map(other.map((entry) => [entry.path, entry])));
  return entries
    .map((entry) => ({ ...entry, otherParents: othersByPath.flatMap((other) => other.get(entry.path) ?? []) }))
    .filter((entry) => entry.otherParents.length === others.length);
}

/** Reads a range as `git diff` does: a..b, a...b from the merge base, and a lone revision up to the working tree. */
async function resolveRange({ git }: Repository, range: string): Promise<{ base: string; side: Side }> {
  const answer = await parseRevision(git, "--revs-only", range);
  const revisions = answer.match(/^\^?[0-9a-f]{40,}$/gm) ?? [];
  const [tip] = revisions;
  const base = revisions.find((revision) => revision.startsWith("^"))?.slice(1);
  if (tip && base) {
    return { base, side: { tree: tip } };
  }
  if (tip && revisions.length === 1) {
    return { base: tip, side: "disk" };
  }
  throw new KanzakiError(
    "bad-input",
    tip
      ? t`The two ends of "${range}" share no history here. In a shallow clone, fetch more of it.`
      : t`"${range}" is not a revision or range in this repository. Write it as main..HEAD, main...HEAD or HEAD~3.`,
  );
}

export async function resolveTree({ git }: Repository, revision: string): Promise<string> {
  const tree = await parseRevision(git, "--verify", `${revision}^{tree}`);
  if (tree === "") {
    throw new KanzakiError(
      "bad-input",
      t`"${revision}" is not a revision in this repository. Check its name, and fetch it.`,
    );
  }
  return tree.trim();
}

/** Empty when git does not know it. Before 2.30, git cannot be told that a leading dash starts no option. */
export async function parseRevision(git: Git, flag: string, revision: string): Promise<string> {
  return revision.startsWith("-") ? "" : runGit(git, ["rev-parse", flag, revision]).catch(() => "");
}

async function namedFiles(project: Project, names: string[]): Promise<Entry[]> {
  const files: string[] = [];
  const folders: string[] = [];
  for (const name of names) {
    const absolute = resolve(project.root, name);
    const path = pathOfNamed(project.root, absolute);
    const stats = unlessMissing(() => lstatSync(resolve(project.root, path)));
    if (!stats) {
      throw new KanzakiError("bad-input", t`${path} does not exist. Check the path.`);
    }
    (stats.isDirectory() ? folders : files).push(path);
  }
  const inFolders = await Promise.all(folders.map((folder) => filesIn(project, folder)));
  return entriesOnDisk(project.root, [...files, ...inFolders.flat()], "present");
}

/** Leaves out ignored files, unless the folder has no others. */
async function filesIn({ root, repository }: Project, folder: string): Promise<string[]> {
  const listed = repository && !isOutside(folder) ? await listPaths(repository, "both", literal(folder || ".")) : [];
  if (listed.length > 0) {
    return listed;
  }
  return readdirSync(resolve(root, folder), { recursive: true, withFileTypes: true })
    .filter((item) => !item.isDirectory())
    .map((item) => pathFrom(root, join(item.parentPath, item.name)))
    .filter((path) => !/(^|\/)\.git\//.test(path));
}

/** The path from the root. It resolves links that lead to the root, but no link inside the repository. */
export function pathOfNamed(root: string, absolute: string): string {
  const parent = dirname(absolute);
  if (realPath(absolute) === root || parent === absolute) {
    return pathFrom(root, realPath(absolute));
  }
  const above = pathOfNamed(root, parent);
  const folder = isOutside(above) ? realPath(parent) : resolve(root, above);
  return pathFrom(root, join(folder, basename(absolute)));
}
