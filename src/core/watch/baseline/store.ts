import { join } from "node:path";
import * as z from "zod/mini";
import type { Repository } from "../../git/repository";
import { JsonStore } from "../../storage/json-store";
import { withLock } from "../../storage/lock";

const MAX_SEEN = 10_000;
const MAX_WATCHERS = 20;

const storedShape = z.object({
  /** A commit, or the empty tree, and the branch that HEAD was on. */
  baseline: z.object({
    id: z.string().check(z.regex(/^[0-9a-f]{40,64}$/)),
    isCommit: z.boolean(),
    branch: z.optional(z.string()),
    /** The commit is where HEAD left this branch. */
    base: z.optional(z.string()),
  }),
  /** Hunk ids, oldest first. */
  seen: z.array(z.string()),
  /** `time` is when that watcher last wrote here, in milliseconds since 1970. */
  watchers: z.array(
    z.object({ id: z.string(), host: z.string(), pid: z.int().check(z.positive()), time: z.optional(z.number()) }),
  ),
});

export const baselineShape = storedShape.shape.baseline;

/** What the watchers of one working tree share. */
export type StoredState = z.output<typeof storedShape>;
export type Baseline = StoredState["baseline"];

export function storePath({ gitDir }: Repository): string {
  return join(gitDir, "kanzaki", "watch", "state.json");
}

/** Undefined when it is missing or damaged. */
export function readStore(repository: Repository): StoredState | undefined {
  return new JsonStore(storePath(repository), storedShape).read();
}

/** Changes it under a lock, so that two processes lose none of each other's marks. */
export function updateStore(
  repository: Repository,
  fallback: StoredState,
  change: (stored: StoredState) => Partial<StoredState>,
) {
  const store = new JsonStore(storePath(repository), storedShape);
  return withLock(store.path, () => {
    const current = store.read() ?? fallback;
    const next = { ...current, ...change(current) };
    const stored = { ...next, seen: next.seen.slice(-MAX_SEEN), watchers: next.watchers.slice(-MAX_WATCHERS) };
    store.write(stored, { fsync: false });
    return stored;
  });
}
