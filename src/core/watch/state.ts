import { isDeepStrictEqual } from "node:util";
import { memoize } from "../system/memoize";
import type { Baseline } from "./baseline/store";
import type { Changes } from "./changes/changes";
import type { ChangedFile } from "./changes/file";
import type { ChangeTracker } from "./changes/tracker";
import type { Navigation } from "./navigation/navigation";
import { seenIds } from "./seen";

/** All that a host draws. A field that has not changed keeps its object, so `!==` says what to draw again. */
export interface WatchState extends Omit<Navigation, "recentChanges" | "beforeShrinking" | "pausedAt"> {
  totals: { added: number; removed: number };
  baseline: Baseline;
  /** The ids of hunks that are marked as seen. */
  seen: ReadonlySet<string>;
  canUndo: boolean;
  /** From the root. When one leaves this list, a watcher that left it out must start to watch it. */
  ignoredFolders: string[];
  /** The host shows it while it is set: the branch was switched, or the baseline was lost. */
  notice: string | undefined;
  /** Why the view is out of date. The next refresh tries again. */
  problem: string | undefined;
}

const totalsOf = memoize((files: ChangedFile[]) => ({
  added: files.reduce((sum, file) => sum + file.added, 0),
  removed: files.reduce((sum, file) => sum + file.removed, 0),
}));
const setOf = memoize((ids: string[]) => new Set(ids));
const ignoredFoldersOf = memoize(({ ignored }: Changes) =>
  [...ignored].flatMap((path) => (path.endsWith("/") ? [path.slice(0, -1)] : [])).sort(),
);

export function stateOf(
  navigation: Navigation,
  tracker: ChangeTracker,
  seen: string[],
  canUndo: boolean,
  previous?: WatchState,
): WatchState {
  const stable = <Value>(value: Value, old: Value | undefined) => (old && isDeepStrictEqual(value, old) ? old : value);
  return {
    files: navigation.files,
    position: navigation.position,
    isFollowing: navigation.isFollowing,
    totals: stable(totalsOf(navigation.files), previous?.totals),
    baseline: stable(tracker.baseline, previous?.baseline),
    seen: stable<ReadonlySet<string>>(seenIds(navigation.files, setOf(seen)), previous?.seen),
    canUndo,
    ignoredFolders: stable(ignoredFoldersOf(tracker.changes), previous?.ignoredFolders),
    notice: tracker.notice,
    problem: tracker.problem,
  };
}

export function isSameState(one: WatchState, other: WatchState): boolean {
  return Object.entries(one).every(([field, value]) => value === other[field as keyof WatchState]);
}
