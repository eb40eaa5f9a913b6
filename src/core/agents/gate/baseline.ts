// Copies a working tree into private git objects. Only what git does not have already is copied.
import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { findCheckout } from "../../git/checkout";
import { MAX_FILE_BYTES } from "../../git/content/read";
import { commitsSince, readReflog } from "../../git/history";
import { literal } from "../../git/list";
import { openProject, requireRepository, type Repository } from "../../git/repository";
import { runGitForList } from "../../git/run";
import { listTrackedChanges, pathsOutsideIndex, snapshot, withObjectsIn } from "../../git/snapshot";
import { readStatus } from "../../git/status";
import { readDisk, writtenAt } from "../../storage/disk";
import { foldersAbove, isOutside, pathFrom, statsAt } from "../../system/files";
import { groupBy } from "../../system/group-by";
import { isSecretPath } from "../../system/secrets";
import { PRIVATE_KEY_START } from "../../text/private-keys";
import type { Session } from "../hooks/session";
import { gatePath } from "./folder";
import type { Baseline, Turn } from "./state";

/** A prompt waits for the copying, so it copies only this much of what is untracked. */
const MAX_UNTRACKED_FILES = 200;
const MAX_UNTRACKED_BYTES = 4_000_000;

const POLICY_NAMES = ["rules.md", "ignore", "dismissals"];

/** Stands for every path in `Baseline.uncopied`. */
export const EVERYTHING = "/";

export interface BaselineOptions extends Pick<Turn, "customRules"> {
  time: number;
  /** With this, all that has changed since it is copied. */
  earlier?: Baseline;
  /** Copied even where git ignores them. */
  forced?: string[];
}

/** Nothing if the working tree has been removed. New objects go into the session's own folder. */
export async function openForGate(session: Session, root: string, env: NodeJS.ProcessEnv, signal?: AbortSignal) {
  return findCheckout(root)?.root === root
    ? withObjectsIn(requireRepository(await openProject(root, { env, signal })), gatePath(session, "work", "objects"))
    : undefined;
}

export function isPolicyPath(path: string): boolean {
  return /(^|\/)\.kanzaki\//.test(path);
}

export async function takeBaseline(repository: Repository, options: BaselineOptions): Promise<Baseline> {
  const { root, parents } = repository;
  const { time, earlier, customRules, forced = [] } = options;
  const [{ untracked, ignored }, { modified, overlooked }, copiedEarlier, commits, stashes] = await Promise.all([
    readStatus(repository, []),
    listTrackedChanges(repository),
    earlier ? pathsOutsideIndex(repository, earlier.tree) : [],
    commitsSince(repository, time, ["HEAD", "--branches"]),
    readReflog(repository, "refs/stash"),
  ]);

  const files = untracked.filter((path) => !path.endsWith("/"));
  const isUntouched = earlier && untouchedTest(earlier);
  const chosen = isUntouched ? files.filter((path) => !isUntouched(path)) : withinBudget(root, files);
  const policy = [...files.filter(isPolicyPath), ...(await ignoredPolicy(repository, ignored, customRules))];
  const tracked = [...modified, ...overlooked];
  const wanted = new Set([...tracked, ...copiedEarlier, ...chosen, ...policy, ...forced]);
  const copied = new Set([...wanted].filter((path) => !isSecretPath(path) && sizeOf(root, path) <= MAX_FILE_BYTES));
  const uncopied = [...tracked, ...untracked].filter((path) => !copied.has(path));
  return {
    root,
    time,
    tree: await snapshot(repository, [...copied], overlooked),
    uncopied,
    sizes: uncopied.flatMap((path) => {
      const stats = statsAt(`${root}/${path}`);
      return stats?.isFile() && stats.ctimeMs <= time ? [[path, stats.size]] : [];
    }),
    ignored: ignored.filter((path) => !copied.has(path)),
    head: parents[0],
    commits: commits.map(({ id }) => id),
    stashes: stashes.map(({ id }) => id),
    dropped: earlier?.dropped ?? [],
  };
}

/** Whether the baseline saw a file, or its folder, but holds no copy. */
export function uncopiedTest({ uncopied, ignored }: Baseline): (path: string) => boolean {
  return listedTest([...uncopied, ...ignored]);
}

export function listedTest(paths: string[]): (path: string) => boolean {
  const listed = new Set(paths);
  return (path) =>
    listed.has(EVERYTHING) || listed.has(path) || foldersAbove(path).some((folder) => listed.has(`${folder}/`));
}

/** Whether a file that the baseline holds no copy of is still as it was. */
export function untouchedTest(baseline: Baseline): (path: string) => boolean {
  const isUncopied = uncopiedTest(baseline);
  return (path) => isUncopied(path) && writtenAt(join(baseline.root, path)) < baseline.time;
}

/** Whether a file that the baseline holds no copy of may only have been touched, restored or moved. */
export function sameSizeTest({ root, time, sizes }: Baseline): (path: string) => boolean {
  const sizeBefore = new Map(sizes);
  const gone = new Set(sizes.flatMap(([path, size]) => (existsSync(`${root}/${path}`) ? [] : size)));
  return (path) => {
    const stats = statsAt(join(root, path));
    const wasMoved = stats !== undefined && stats.mtimeMs < time && gone.has(stats.size);
    return !isSecretPath(path) && (sizeBefore.has(path) ? sizeBefore.get(path) === stats?.size : wasMoved);
  };
}

/** Files from the least crowded folders come first. A person's new files are few, and a tool's output is many. */
function withinBudget(root: string, paths: string[]): string[] {
  const topOf = (path: string) => path.slice(0, path.indexOf("/") + 1);
  const byTop = groupBy(paths, topOf);
  const crowd = (files: string[]) => files.length + (byTop.get(topOf(files[0] ?? ""))?.length ?? 0);
  let bytes = 0;
  return [...groupBy(paths, (path) => posix.dirname(path)).values()]
    .sort((a, b) => crowd(a) - crowd(b))
    .flat()
    .slice(0, MAX_UNTRACKED_FILES)
    .map((path) => ({ path, size: sizeOf(root, path) }))
    .sort((a, b) => a.size - b.size)
    .flatMap(({ path, size }) => ((bytes += size) <= MAX_UNTRACKED_BYTES && !holdsPrivateKey(root, path) ? path : []));
}

function holdsPrivateKey(root: string, path: string): boolean {
  const item = readDisk(root, path, MAX_UNTRACKED_BYTES);
  return item.kind === "file" && PRIVATE_KEY_START.test(item.bytes.toString("latin1"));
}

/** Rules, ignore lists and dismissals count in every folder, even where git ignores them. */
async function ignoredPolicy({ root, git }: Repository, ignored: string[], customRules: Turn["customRules"]) {
  const folders = new Set(ignored.filter(isPolicyPath).map((path) => path.replace(/(?<=(^|\/)\.kanzaki\/).*/s, "")));
  const custom = customRules ? [pathFrom(root, resolve(root, customRules.path))] : [];
  const places = [
    ...[...folders].flatMap((folder) => POLICY_NAMES.map((name) => folder + name)),
    ...custom.filter((path) => !isOutside(path)),
  ];
  return places.length > 0 ? runGitForList(git, ["ls-files", "-z", "--others", "--", ...places.map(literal)]) : [];
}

function sizeOf(root: string, path: string): number {
  return statsAt(join(root, path))?.size ?? 0;
}
