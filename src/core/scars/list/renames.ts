// A comment moves with its file. A scar that is kept beside a file must search for the file's new name.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Repository } from "../../git/repository";
import { readCommitted, searchWorkingTree } from "../../git/search";
import { changedPaths, newestCommitBefore } from "../../git/snapshot";
import { groupBy } from "../../system/group-by";
import { isSecretPath } from "../../system/secrets";
import { anchorAt, followAnchor, type Anchor } from "../anchor";
import { readText } from "../files/text-file";
import type { ScarRecord } from "../records";
import { storableFile } from "../scar";

/** More would not fit on a command line. The rest are found by later listings. */
const MOST_FILES = 50;

export function isKeptBeside({ state, place, isErased }: ScarRecord): boolean {
  return state === "open" && (place === "beside" || isErased === true);
}

/**
 * Maps the old path of each missing file with such scars to its new one. Git sees no rename of an untracked file, so
 * this looks for the only file that is newer than the scar and has the lines around it.
 */
export async function findRenames(repository: Repository, records: ScarRecord[]): Promise<Map<string, string>> {
  const isLost = ({ path, anchor }: ScarRecord) =>
    !isSecretPath(path) && longestLine(anchor) !== "" && !existsSync(join(repository.root, path));
  const lost = [...groupBy(records.filter(isKeptBeside).filter(isLost), ({ path }) => path).values()]
    .flatMap((own) => own.slice(0, 1))
    .slice(-MOST_FILES);
  const renames = new Map<string, string>();
  if (lost.length === 0) {
    return renames;
  }

  const pattern = lost.map(({ anchor }) => longestLine(anchor).replace(/[\\^$.|?*+()[{]/g, "\\$&")).join("|");
  const found = await searchWorkingTree(repository, pattern);
  for (const { path, anchor, createdAt } of lost) {
    const alike: string[] = [];
    for (const other of await newerAmong(repository, found, Date.parse(createdAt))) {
      alike.push(...((await containsAnchor(repository, other, anchor)) ? [other] : []));
    }
    const sameName = alike.filter((other) => basename(other) === basename(path));
    const [only, second] = sameName.length > 0 ? sameName : alike;
    if (only !== undefined && second === undefined) {
      renames.set(path, only);
    }
  }
  return renames;
}

async function newerAmong(repository: Repository, paths: string[], time: number): Promise<string[]> {
  const commit = paths.length > 0 && (await newestCommitBefore(repository, time + 1000));
  if (!commit) {
    return paths;
  }
  const committed = new Set((await readCommitted(repository, paths)).map(({ path }) => path));
  const changed = new Set(await changedPaths(repository, commit, "HEAD"));
  return paths.filter((path) => !committed.has(path) || changed.has(path));
}

/** One line may differ, since a file is often edited as it is renamed. */
async function containsAnchor(repository: Repository, path: string, anchor: Anchor): Promise<boolean> {
  const { lines } = await storableFile(repository, path, await readText(repository, path));
  const around = anchorAt(lines, followAnchor(anchor, lines)).lines;
  return anchor.lines.filter((line, index) => line !== around[index]).length <= 1;
}

function longestLine({ lines }: Anchor): string {
  return lines.reduce((longest, line) => (line.length > longest.length ? line : longest), "");
}
