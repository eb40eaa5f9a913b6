import { groupBy } from "../../system/group-by";
import type { Changes } from "../changes/changes";
import type { ChangedFile } from "../changes/file";
import { looksTruncated } from "../changes/half-saved";
import { newestChange } from "./newest-change";
import { estimatePosition, positionAfterRefresh, type Position } from "./position";

/** The list of files, and where the user is in it. */
export interface Navigation {
  /** In order of their paths. The same array for as long as no file changes. */
  files: ChangedFile[];
  /** Undefined when there are no changes. */
  position: Position | undefined;
  isFollowing: boolean;
  /** The newest change in each recently written file, newest first. Following goes to the first. */
  recentChanges: Position[];
  /** Files as they were before they last shrank or disappeared. That may have been the first step of a slow save. */
  beforeShrinking: ChangedFile[];
  /**
   * Where the user had paused in such a file. The view returns there as the file fills again, unless the user moves.
   */
  pausedAt?: { position: Position; until: number };
}

export const EMPTY_NAVIGATION: Navigation = {
  files: [],
  position: undefined,
  isFollowing: true,
  recentChanges: [],
  beforeShrinking: [],
};

const REMEMBERED_FILES = 10;
const SLOWEST_SAVE_MS = 10_000;

/** `ownPath` is a file that the user just changed through the view, which is not followed. */
export function afterRefresh(
  navigation: Navigation,
  root: string,
  previous: Changes,
  changes: Changes,
  ownPath?: string,
): Navigation {
  const files = [...changes.files.values()];
  if (files.length === navigation.files.length && files.every((file, index) => file === navigation.files[index])) {
    return navigation;
  }
  const others = files.filter(({ path }) => path !== ownPath);
  const newest = newestChange(root, previous, others, navigation.beforeShrinking);
  const recentChanges = latestOfEach(
    [...(newest ? [newest] : []), ...navigation.recentChanges],
    ({ file }) => file.path,
  ).flatMap((position) => {
    const file = changes.files.get(position.file.path);
    return file ? estimatePosition(position, file) : [];
  });
  const shrunk = navigation.files.filter(
    ({ path, after }) => (changes.files.get(path)?.after.length ?? 0) < after.length,
  );
  const pausedAt = pausedPosition(navigation, changes);

  const isGone = !changes.files.has(navigation.position?.file.path ?? "");
  const followed = newest ?? (isGone ? recentChanges[0] : undefined);
  return {
    files,
    isFollowing: navigation.isFollowing,
    position:
      (navigation.isFollowing ? followed : undefined) ??
      positionAfterRefresh(files, pausedAt?.position ?? navigation.position),
    pausedAt,
    recentChanges,
    beforeShrinking: latestOfEach([...shrunk, ...navigation.beforeShrinking], ({ path }) => path),
  };
}

function pausedPosition(
  { position, isFollowing, pausedAt: pausedAt }: Navigation,
  changes: Changes,
): Navigation["pausedAt"] {
  if (isFollowing || !position) {
    return undefined;
  }
  if (pausedAt && Date.now() < pausedAt.until) {
    return pausedAt;
  }
  const isTruncated = looksTruncated(position.file.after, changes.files.get(position.file.path)?.after ?? "");
  return isTruncated ? { position, until: Date.now() + SLOWEST_SAVE_MS } : undefined;
}

function latestOfEach<Item>(latestFirst: Item[], pathOf: (item: Item) => string): Item[] {
  return [...groupBy(latestFirst, pathOf).values()].slice(0, REMEMBERED_FILES).flatMap((own) => own.slice(0, 1));
}
