import { join } from "node:path";
import * as z from "zod/mini";
import type { Repository } from "../git/repository";
import { readIfPresent } from "../system/files";
import { writeAtomically } from "../system/write";
import { parseJson } from "../system/json";
import { withLock } from "../system/lock";

const MAX_SEEN = 10_000;
const MAX_WATCHERS = 20;

const storedShape = z.object({
  version: z.literal(1),
  /** A commit, or the empty tree, and the branch that HEAD was on. */
  baseline: z.object({
    id: z.string().check(z.regex(/^[0-9a-f]{40,64}$/)),
    isCommit: z.boolean(),
    branch: z.optional(z.string()),
  }),
  /** Hunk ids, oldest first. */
  seen: z.array(z.string()),
  /** `time` is when that watcher last wrote here, in milliseconds since 1970. */
  watchers: z.array(
    z.object({ id: z.string(), host: z.string(), pid: z.int().check(z.positive()), time: z.optional(z.number()) }),
  ),
});

/** What all who watch one working tree share. */
export type Stored = z.output<typeof storedShape>;
export type Baseline = Stored["baseline"];

export function storePath({ gitDir }: Repository): string {
  return join(gitDir, "kanzaki", "watch", "state.json");
}

/** Nothing when it is missing or damaged. */
export function readStore(repository: Repository): Stored | undefined {
  return parseJson(readIfPresent(storePath(repository))?.toString() ?? "", storedShape);
}

/** Changes it under a lock, so that two processes lose none of each other's marks. */
export function updateStore(repository: Repository, fallback: Stored, change: (stored: Stored) => Partial<Stored>) {
  const path = storePath(repository);
  return withLock(path, () => {
    const current = readStore(repository) ?? fallback;
    const next = { ...current, ...change(current) };
    const stored = { ...next, seen: next.seen.slice(-MAX_SEEN), watchers: next.watchers.slice(-MAX_WATCHERS) };
    writeAtomically(path, JSON.stringify(stored), { private: true, fsync: false });
    return stored;
  });
}
