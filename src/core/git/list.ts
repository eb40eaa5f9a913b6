import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isOutside } from "../system/files";
import { removeTree } from "../system/remove-tree";
import type { Side } from "./diff";
import { entryOnDisk, kindOfMode, linkedFolderTest, type Entry } from "./entry";
import type { Project, Repository } from "./repository";
import { runGit, runGitForList, type Git } from "./run";

const LISTS = {
  tracked: ["--cached"],
  untracked: ["--others", "--exclude-standard"],
  both: ["--cached", "--others", "--exclude-standard"],
};

/** A pathspec that matches this path, even if it has characters such as `*`. */
export function literal(path: string): string {
  return `:(literal)${path}`;
}

export async function listPaths(repository: Repository, which: keyof typeof LISTS, ...pathspecs: string[]) {
  const paths = await runGitForList(repository.git, ["ls-files", "-z", ...LISTS[which], "--", ...pathspecs]);
  return [...new Set(paths)];
}

/** A file whose name is not UTF-8 cannot be opened. It is still listed, so that it is reported as unreadable. */
export function entriesOnDisk(root: string, paths: string[], status: Entry["status"]): Entry[] {
  const isLinked = linkedFolderTest(root);
  return paths.flatMap(
    (path): Entry | [] =>
      entryOnDisk(root, path, status, isLinked) ??
      (path.includes("\uFFFD") ? { path, status, kind: "file", onDisk: true } : []),
  );
}

/** Every file on one side of a change, changed or not. */
export async function listSide({ repository }: Project, side: Side): Promise<Entry[]> {
  if (!repository) {
    return [];
  }
  if (side === "disk") {
    return listWorkingTree(repository, "both");
  }
  return side === "index"
    ? listIndex(repository)
    : (await runGitForList(repository.git, ["ls-tree", "-z", "-r", side.tree])).map(parseRecord);
}

export async function listIndex({ git }: Repository, ...pathspecs: string[]): Promise<Entry[]> {
  return (await runGitForList(git, ["ls-files", "-z", "--stage", "--", ...pathspecs])).map(parseRecord);
}

export async function listWorkingTree(repository: Repository, which: keyof typeof LISTS): Promise<Entry[]> {
  const [paths, leftOut] = await Promise.all([listPaths(repository, which), listOutsideSparseCheckout(repository)]);
  return [...entriesOnDisk(repository.root, paths, "present"), ...leftOut];
}

/** The files that a sparse checkout keeps off the disk, as the index has them. */
export async function listOutsideSparseCheckout({ root, git, gitDir }: Repository): Promise<Entry[]> {
  const isSparse = existsSync(join(gitDir, "info", "sparse-checkout"));
  const records = isSparse ? await runGitForList(git, ["ls-files", "-z", "-t", "--stage"]) : [];
  const marked = records.filter((record) => record.startsWith("S ")).map((record) => parseRecord(record.slice(2)));
  return marked.filter(({ path }) => !existsSync(join(root, path)));
}

function parseRecord(record: string): Entry {
  const [, mode = "", after, path = ""] = /^(\d+) (?:\w+ )?(\w{40,})[^\t]*\t(.*)$/s.exec(record) ?? [];
  return { path, status: "present", kind: kindOfMode(mode), after };
}

/** The attributes that are set on each path, by name. A flag's value is "set" or "unset". */
export async function listAttributes({ repository }: Project, side: Side, paths: string[], names: string[]) {
  const attributes = new Map<string, Record<string, string>>();
  const inside = paths.filter((path) => !isOutside(path));
  if (!repository || inside.length === 0) {
    return attributes;
  }
  const args = ["check-attr", "-z", "--stdin", ...(side === "disk" ? [] : ["--cached"]), ...names];
  const check = (git: Git) => runGitForList(git, args, `${inside.join("\0")}\0`);
  const fields = await (typeof side === "object"
    ? withIndexOf(repository.git, side.tree, check)
    : check(repository.git));
  for (let index = 0; index < fields.length; index += 3) {
    const [path = "", name = "", value = ""] = fields.slice(index, index + 3);
    if (value !== "unspecified") {
      attributes.set(path, { ...attributes.get(path), [name]: value });
    }
  }
  return attributes;
}

/** Before version 2.40, git reads attributes only from the disk or an index. */
async function withIndexOf<Result>(git: Git, tree: string, use: (git: Git) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "kanzaki-"));
  try {
    const scratch = { ...git, env: { ...git.env, GIT_INDEX_FILE: join(folder, "index") } };
    await runGit(scratch, ["read-tree", tree]);
    return await use(scratch);
  } finally {
    removeTree(folder);
  }
}
