// The rules, ignore lists and dismissals that a commit would hold. A review reads the ones on disk.
import { posix, resolve } from "node:path";
import type { Entry } from "../../git/entry";
import { listIndex, listOutsideSparseCheckout, literal } from "../../git/list";
import { requireRepository, type Project } from "../../git/repository";
import { blobOnDisk } from "../../git/staging";
import type { Policy } from "../../rules";
import { isOutside, pathFrom, realPath } from "../../system/files";
import { policyIn } from "../select/policy";

export interface StagedFile {
  /** Where a review looks for it. */
  path: string;
  /** What `git add` must be given. It differs from `path` behind a link. */
  target: string;
  /** Absent when the index has no such file. */
  entry: Entry | undefined;
  /** Whether the disk differs from the index. */
  isEdited: boolean;
}

/** Looks up each of `paths` in the index, and leaves out those that are neither there nor on disk. */
export async function readStagedFiles(project: Project, paths: string[]): Promise<StagedFile[]> {
  const repository = requireRepository(project);
  const targetOf = (path: string) => pathFrom(project.root, realPath(resolve(project.root, path)));
  // A large change has too many folders to name each on a command line.
  const elsewhere = paths
    .flatMap((path) => [path, targetOf(path)])
    .filter((path) => !path.includes(".kanzaki/") && !isOutside(path));
  const [entries, leftOut] = await Promise.all([
    listIndex(repository, "*.kanzaki", "*.kanzaki/*", ...elsewhere.map(literal)),
    listOutsideSparseCheckout(repository),
  ]);
  const index = new Map(entries.map((entry) => [entry.path, entry]));
  const isEdited = async (path: string) =>
    (await blobOnDisk(repository, path)) !== index.get(path)?.after && !leftOut.some((it) => it.path === path);

  async function lookUp(path: string): Promise<StagedFile | []> {
    const folder = index.get(posix.dirname(path));
    if (folder?.kind === "submodule") {
      return [];
    }
    // A clone follows a committed link, as the disk does.
    const nearest = folder ?? index.get(path);
    const isSameLink = nearest?.kind === "symlink" && !(await isEdited(nearest.path));
    const target = isSameLink ? targetOf(path) : (nearest?.path ?? path);
    const file = { path, target, entry: index.get(target), isEdited: !isOutside(target) && (await isEdited(target)) };
    return file.entry || file.isEdited ? file : [];
  }
  return (await Promise.all(paths.map(lookUp))).flat();
}

/** `onDisk` with its edited files as the index has them. */
export function withoutEdits(project: Project, onDisk: Policy, files: StagedFile[]): Policy {
  const edited = files.filter((file) => file.isEdited);
  const entries = edited.flatMap(({ path, entry }) => (entry ? { ...entry, path } : []));
  const inIndex = policyIn(project, entries, ":");
  const isUnedited = (path: string) => !edited.some((file) => file.path === path);
  return {
    origin: onDisk.origin,
    list: (folder) => [...onDisk.list(folder).filter(isUnedited), ...inIndex.list(folder)],
    read: async (paths) => new Map([...(await onDisk.read(paths.filter(isUnedited))), ...(await inIndex.read(paths))]),
  };
}
