import { diff } from "../../git/diff";
import type { Repository } from "../../git/repository";
import { readHead } from "../../git/status";
import { hunksToRead } from "../seen";
import type { WatchState } from "../state";

/** The files with unread hunks, some or all of which were committed since the baseline. A reset would hide those. */
export async function hiddenByReset(repository: Repository, { baseline, files, seen }: WatchState): Promise<string[]> {
  const unread = files.filter((file) => hunksToRead(file).some(({ id }) => !seen.has(id))).map(({ path }) => path);
  const head = await readHead(repository);
  if (unread.length === 0 || head.id === baseline.id) {
    return [];
  }
  const committed = new Set((await diff(repository.git, baseline.id, { tree: head.id }, [])).map(({ path }) => path));
  return unread.filter((path) => committed.has(path));
}
