import type { Changes } from "./changes";
import type { ChangedFile } from "./file";
import { newestChange } from "./newest";
import { carryOverTo, type Position } from "./position";

/** The list of files, and where the user is in it. */
export interface View {
  /** In order of their paths. The same array for as long as no file changes. */
  files: ChangedFile[];
  /** Nothing when there are no changes. */
  position: Position | undefined;
  isFollowing: boolean;
  /** Where following goes. */
  newest: Position | undefined;
}

export const EMPTY_VIEW: View = { files: [], position: undefined, isFollowing: true, newest: undefined };

/** The view after a refresh. What the user did to `ownPath` is not followed. */
export function advance(view: View, root: string, previous: Changes, changes: Changes, ownPath?: string): View {
  const files = [...changes.files.values()];
  if (files.length === view.files.length && files.every((file, index) => file === view.files[index])) {
    return view;
  }
  const news = newestChange(
    root,
    previous,
    files.filter(({ path }) => path !== ownPath),
  );
  return {
    files,
    isFollowing: view.isFollowing,
    position: (view.isFollowing ? news : undefined) ?? carryOverTo(files, view.position),
    newest: news ?? carryOverTo(files, view.newest),
  };
}
