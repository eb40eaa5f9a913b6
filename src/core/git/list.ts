import { isOutside } from "../system/files";
import type { Side } from "./diff";
import { entryOnDisk, kindOfMode, type Entry } from "./entry";
import type { Project, Repository } from "./repository";
import { runGitForList } from "./run";

const LISTS = {
  tracked: ["--cached"],
  untracked: ["--others", "--exclude-standard"],
  both: ["--cached", "--others", "--exclude-standard"],
};

export async function listPaths(repository: Repository, which: keyof typeof LISTS, ...pathspecs: string[]) {
  const paths = await runGitForList(repository.git, ["ls-files", "-z", ...LISTS[which], "--", ...pathspecs]);
  return [...new Set(paths)];
}

export function entriesOnDisk(root: string, paths: string[], status: Entry["status"]): Entry[] {
  return paths.flatMap((path) => entryOnDisk(root, path, status) ?? []);
}

/** Every file on one side of a change, changed or not. */
export async function listSide({ root, repository }: Project, side: Side): Promise<Entry[]> {
  if (!repository) {
    return [];
  }
  if (side === "disk") {
    return entriesOnDisk(root, await listPaths(repository, "both"), "present");
  }
  const args = side === "index" ? ["ls-files", "-z", "--stage"] : ["ls-tree", "-z", "-r", side.tree];
  return (await runGitForList(repository.git, args)).map((record) => {
    const [, mode = "", after, path = ""] = /^(\d+) (?:\w+ )?(\w{40,})[^\t]*\t(.*)$/s.exec(record) ?? [];
    return { path, status: "present", kind: kindOfMode(mode), after };
  });
}

/** The attributes that are set on each path, by name. A flag's value is "set" or "unset". */
export async function listAttributes({ repository }: Project, side: Side, paths: string[], names: string[]) {
  const attributes = new Map<string, Record<string, string>>();
  const inside = paths.filter((path) => !isOutside(path));
  if (!repository || inside.length === 0) {
    return attributes;
  }
  const args = ["check-attr", "-z", "--stdin", ...(side === "disk" ? [] : ["--cached"]), ...names];
  const fields = await runGitForList(repository.git, args, `${inside.join("\0")}\0`);
  for (let index = 0; index < fields.length; index += 3) {
    const [path = "", name = "", value = ""] = fields.slice(index, index + 3);
    if (value !== "unspecified") {
      attributes.set(path, { ...attributes.get(path), [name]: value });
    }
  }
  return attributes;
}
