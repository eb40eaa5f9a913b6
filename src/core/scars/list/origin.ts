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
    return { kind, text, line: target, under: targetHashOf(lines, comment), comment };
  });
}

async function scarsFoundInBlob(repository: Repository, path: string, bytes: Buffer): Promise<FoundScar[]> {
  return hasMarker(bytes)
    ? scarsFoundIn(await scarredFile(repository, path, (await decodeTextFile(repository, path, bytes)).text))
    : [];
}

/** Those of the files' scars that are in HEAD too, each with itself as it is there: the code under it may have changed. */
export async function committedAmong(repository: Repository, files: Map<string, FoundScar[]>) {
  const committed = new Map<FoundScar, FoundScar>();
  for (const { path, bytes } of await readCommitted(repository, [...files.keys()])) {
    const [now, then] = [new Set(files.get(path)), new Set(await scarsFoundInBlob(repository, path, bytes))];
    for (const [sighting, original] of [...pairOff(now, then, byWordsAndPlace), ...pairOff(now, then, byWords)]) {
      committed.set(sighting, original);
    }
  }
  return committed;
}

/**
 * Those of the files' uncommitted scars that were typed here. A rename, a merge, a cherry-pick or a reset can
 * make someone else's scar look uncommitted, and so can a package in an ignored folder.
 */
export async function typedAmong(repository: Repository, files: Map<string, FoundScar[]>): Promise<Set<FoundScar>> {
  if (files.size === 0) {
    return new Set();
  }
  const paths = [...files.keys()];
  const [ownPaths, blobs] = await Promise.all([
    listPaths(repository, "both").then((all) => new Set(all)),
    searchRecentCommits(repository, MARKER_PATTERN, paths),
  ]);

  const arrived = new Set<string>();
  for (const { path, bytes } of blobs) {
    (await scarsFoundInBlob(repository, path, bytes)).forEach((sighting) => arrived.add(byWords(sighting)));
  }
  const sightings = paths.filter((path) => ownPaths.has(path)).flatMap((path) => files.get(path) ?? []);
  return new Set(sightings.filter((sighting) => !arrived.has(byWords(sighting))));
}
