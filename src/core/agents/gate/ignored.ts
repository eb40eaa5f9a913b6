// Files that git ignores stay private, unless the agent is the one that hid them.
import { join } from "node:path";
import { literal } from "../../git/list";
import type { Repository } from "../../git/repository";
import { runGit } from "../../git/run";
import { writtenAt } from "../../storage/disk";
import { statsAt } from "../../system/files";
import { splitLines } from "../../text/lines";
import { listedTest } from "./baseline";
import type { Baseline } from "./state";

const isIgnoreFile = (path: string) => /(^|\/)\.gitignore$/.test(path);

export function hasEditedIgnoreLists({ commonDir }: Repository, baseline: Baseline, changed: string[]): boolean {
  return changed.some(isIgnoreFile) || (statsAt(join(commonDir, "info", "exclude"))?.ctimeMs ?? 0) > baseline.time;
}

/** Those of `paths` that are ignored by a line which a .gitignore has gained since the baseline. */
export async function newlyIgnored(
  { git }: Repository,
  baseline: Baseline,
  now: Baseline,
  changed: string[],
  paths: string[],
) {
  const [wasIgnored, isIgnored] = [listedTest(baseline.ignored), listedTest(now.ignored)];
  const candidates = paths.filter((path) => isIgnored(path) && !wasIgnored(path));
  const isEdited = (path: string) => isIgnoreFile(path) && writtenAt(join(now.root, path)) >= baseline.time;
  const lists = changed.filter(isEdited).map(literal);
  if (candidates.length === 0 || lists.length === 0) {
    return [];
  }
  const [patch, matches] = await Promise.all([
    runGit(git, ["diff-tree", "-p", "--text", baseline.tree, now.tree, "--", ...lists]),
    runGit(git, ["check-ignore", "--verbose", "-z", "--stdin"], `${candidates.join("\0")}\0`),
  ]);
  const lines = new Set(splitLines(patch).map((line) => line.trimEnd()));
  // Each match is the list's path, the line's number, the pattern, and the file's path.
  return [...matches.matchAll(/[^\0]*\0\d+\0([^\0]*)\0([^\0]*)\0/g)].flatMap(([, pattern = "", path = ""]) =>
    lines.has(`+${pattern}`) && !lines.has(`-${pattern}`) ? path : [],
  );
}
