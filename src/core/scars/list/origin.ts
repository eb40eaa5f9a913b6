import { listPaths } from "../../git/list";
import type { Repository } from "../../git/repository";
import { readCommitted, searchRecentCommits } from "../../git/search";
import { decodeTextFile } from "../files/text-file";
import { hasMarker, MARKER_PATTERN } from "../marker";
import { scarredFile, targetHashOf, type ScarredFile } from "../scar";
import { byWords, byWordsAndPlace, pairOff, type FoundScar } from "./pair";

export function scarsFoundIn({ lines, comments }: ScarredFile): FoundScar[] {
  return comments.map((comment) => {
    const { kind, text, target } = comment;
    return { kind, text, line: target, targetHash: targetHashOf(lines, comment), comment };
  });
}

async function scarsFoundInBlob(repository: Repository, path: string, bytes: Buffer): Promise<FoundScar[]> {
  return hasMarker(bytes)
    ? scarsFoundIn(await scarredFile(repository, path, (await decodeTextFile(repository, path, bytes)).text))
    : [];
}

/** Maps each scar that is also in HEAD to its copy there. The code under it may have changed since. */
export async function committedAmong(repository: Repository, files: Map<string, FoundScar[]>) {
  const committed = new Map<FoundScar, FoundScar>();
  for (const { path, bytes } of await readCommitted(repository, [...files.keys()])) {
    const [now, then] = [new Set(files.get(path)), new Set(await scarsFoundInBlob(repository, path, bytes))];
    for (const [scar, original] of [...pairOff(now, then, byWordsAndPlace), ...pairOff(now, then, byWords)]) {
      committed.set(scar, original);
    }
  }
  return committed;
}

/**
 * The uncommitted scars that the user typed. Someone else's scar can look uncommitted after a rename, a merge, a
 * cherry-pick or a reset, or inside an ignored package.
 */
export async function typedAmong(repository: Repository, files: Map<string, FoundScar[]>): Promise<Set<FoundScar>> {
  if (files.size === 0) {
    return new Set();
  }
  const paths = [...files.keys()];
  const [listedPaths, blobs] = await Promise.all([
    listPaths(repository, "both").then((all) => new Set(all)),
    searchRecentCommits(repository, MARKER_PATTERN, paths),
  ]);

  const fromGit = new Set<string>();
  for (const { path, bytes } of blobs) {
    (await scarsFoundInBlob(repository, path, bytes)).forEach((scar) => fromGit.add(byWords(scar)));
  }
  const listed = paths.filter((path) => listedPaths.has(path)).flatMap((path) => files.get(path) ?? []);
  return new Set(listed.filter((scar) => !fromGit.has(byWords(scar))));
}
