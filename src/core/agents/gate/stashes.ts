import { parentsOf, readReflog } from "../../git/history";
import { listSide } from "../../git/list";
import type { Repository } from "../../git/repository";
import { changedPaths, graft } from "../../git/snapshot";
import { isMadeWithin, type TimeRange } from "./activity";
import { uncopiedTest } from "./baseline";
import type { Baseline } from "./state";

/** Older stashes are looked at only once they have been popped. */
const LATEST = 3;

/** A stash as one tree, with its untracked files, except those that were there before and have no copy. */
async function openStash(repository: Repository, id: string, wasUncopied: (path: string) => boolean = () => false) {
  const [base = "", , untracked] = await parentsOf(repository, id);
  const files = untracked ? await listSide({ root: repository.root, repository }, { tree: untracked }) : [];
  const paths = files.map(({ path }) => path).filter((path) => !wasUncopied(path));
  return { base, tree: await graft(repository, id, untracked ?? id, paths) };
}

/** The stashes that the agent made. All worktrees share one list, so the branch in a stash's message tells whose it is. */
export async function newStashes(
  repository: Repository,
  baseline: Baseline,
  agentTimes: TimeRange[],
  otherBranches: string[],
) {
  const isOthers = (message: string) => otherBranches.includes(/^(?:WIP on|On) (\S+):/.exec(message)?.[1] ?? "");
  const stashes = (await readReflog(repository, "refs/stash")).flatMap(({ id, time, message }, index) =>
    !baseline.stashes.includes(id) && isMadeWithin(agentTimes, repository, { id, time }) && !isOthers(message)
      ? { id, index }
      : [],
  );
  return Promise.all(
    stashes.map(async ({ id, index }) => ({
      name: `stash@{${index}}`,
      ...(await openStash(repository, id, uncopiedTest(baseline))),
    })),
  );
}

/** The baseline with each older stash that has been applied since. Such a stash's lines are not the agent's. */
export async function appliedStashes(repository: Repository, baseline: Baseline, now: Baseline, changed: Set<string>) {
  const candidates = baseline.stashes.filter((id, index) => index < LATEST || !now.stashes.includes(id));
  const trees = (changed.size > 0 ? candidates : []).map(async (id) => {
    const { base, tree } = await openStash(repository, id);
    const paths = await changedPaths(repository, base, tree);
    return paths.every((path) => changed.has(path)) ? graft(repository, baseline.tree, tree, paths) : [];
  });
  return (await Promise.all(trees)).flat();
}
