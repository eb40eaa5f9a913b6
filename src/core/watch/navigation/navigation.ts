import { groupBy } from "../../system/group-by";
import type { Changes } from "../changes/changes";
import type { ChangedFile } from "../changes/file";
import { looksTruncated } from "../changes/half-saved";
import { newestChange } from "./newest-change";
import { carryOver, carryOverTo, type Position } from "./position";

/** The list of files, and where the user is in it. */
export interface Navigation {
  /** In order of their paths. The same array for as long as no file changes. */
  files: ChangedFile[];
  /** Nothing when there are no changes. */
  position: Position | undefined;
  isFollowing: boolean;
  /** Where following goes, and then where it went in the files before that one. */
  trail: Position[];
  /** Files as they were before they last got shorter or went, which may have been the first step of a slow save. */
  uncut: ChangedFile[];
  /** Where the user had paused in such a file, to go back to as it fills again. A move ends it. */
  parked?: { position: Position; until: number };
}

export const EMPTY_NAVIGATION: Navigation = { files: [], position: undefined, isFollowing: true, trail: [], uncut: [] };

const REMEMBERED_FILES = 10;
const SLOWEST_SAVE_MS = 10_000;

/** The view after a refresh. What the user did to `ownPath` is not followed. */
export function afterRefresh(
  view: Navigation,
  root: string,
  previous: Changes,
  changes: Changes,
  ownPath?: string,
): Navigation {
  const files = [...changes.files.values()];
  if (files.length === view.files.length && files.every((file, index) => file === view.files[index])) {
    return view;
  }
  const others = files.filter(({ path }) => path !== ownPath);
  const news = newestChange(root, previous, others, view.uncut);
  const trail = latestOfEach([...(news ? [news] : []), ...view.trail], ({ file }) => file.path).flatMap((position) => {
    const file = changes.files.get(position.file.path);
    return file ? carryOver(position, file) : [];
  });
  const cut = view.files.filter(({ path, after }) => (changes.files.get(path)?.after.length ?? 0) < after.length);
  const parked = parkedIn(view, changes);

  const isGone = !changes.files.has(view.position?.file.path ?? "");
  const followed = news ?? (isGone ? trail[0] : undefined);
  return {
    files,
    isFollowing: view.isFollowing,
    position: (view.isFollowing ? followed : undefined) ?? carryOverTo(files, parked?.position ?? view.position),
    parked,
    trail,
    uncut: latestOfEach([...cut, ...view.uncut], ({ path }) => path),
  };
}

function parkedIn({ position, isFollowing, parked }: Navigation, changes: Changes): Navigation["parked"] {
  if (isFollowing || !position) {
    return undefined;
  }
  if (parked && Date.now() < parked.until) {
    return parked;
  }
  const isCut = looksTruncated(position.file.after, changes.files.get(position.file.path)?.after ?? "");
  return isCut ? { position, until: Date.now() + SLOWEST_SAVE_MS } : undefined;
}

function latestOfEach<Item>(latestFirst: Item[], pathOf: (item: Item) => string): Item[] {
  return [...groupBy(latestFirst, pathOf).values()].slice(0, REMEMBERED_FILES).flatMap((own) => own.slice(0, 1));
}
