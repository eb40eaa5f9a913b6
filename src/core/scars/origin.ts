import { listPaths } from "../git/list";
import type { Repository } from "../git/repository";
import { readCommitted, searchArrivals } from "../git/search";
import { hasMarker, MARKER_PATTERN } from "./marker";
import { byWords, byWordsAndPlace, pairOff, type Sighting } from "./pair";
import { scarredFile, underOf, type ScarredFile } from "./scar";
import { sourceOf } from "./source";

export function sightingsIn({ lines, comments }: ScarredFile): Sighting[] {
  return comments.map((comment) => {
    const { kind, text, target } = comment;
    return { kind, text, line: target, under: underOf(lines, comment), comment };
  });
}

async function sightingsInBlob(repository: Repository, path: string, bytes: Buffer): Promise<Sighting[]> {
  return hasMarker(bytes)
    ? sightingsIn(await scarredFile(repository, path, (await sourceOf(repository, path, bytes)).text))
    : [];
}

/** Those of the files' scars that are in HEAD too, each with itself as it is there: the code under it may have changed. */
export async function committedAmong(repository: Repository, files: Map<string, Sighting[]>) {
  const committed = new Map<Sighting, Sighting>();
  for (const { path, bytes } of await readCommitted(repository, [...files.keys()])) {
    const [now, then] = [new Set(files.get(path)), new Set(await sightingsInBlob(repository, path, bytes))];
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
export async function typedAmong(repository: Repository, files: Map<string, Sighting[]>): Promise<Set<Sighting>> {
  if (files.size === 0) {
    return new Set();
  }
  const paths = [...files.keys()];
  const [ownPaths, blobs] = await Promise.all([
    listPaths(repository, "both").then((all) => new Set(all)),
    searchArrivals(repository, MARKER_PATTERN, paths),
  ]);

  const arrived = new Set<string>();
  for (const { path, bytes } of blobs) {
    (await sightingsInBlob(repository, path, bytes)).forEach((sighting) => arrived.add(byWords(sighting)));
  }
  const sightings = paths.filter((path) => ownPaths.has(path)).flatMap((path) => files.get(path) ?? []);
  return new Set(sightings.filter((sighting) => !arrived.has(byWords(sighting))));
}
