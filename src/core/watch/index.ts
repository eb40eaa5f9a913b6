// What the rest of Kanzaki may import. Start at `live.ts`. Code that only needs the keys imports `actions.ts` instead.
export { Live, type Shown } from "./live";
export { openRepositoryToWatch } from "./open";
export { countUnread } from "./seen";
export { scanUnread } from "./unread";
export type { Watch, WatchOptions } from "./watch";
export {
  baselineLabel,
  countsLabel,
  describeUndone,
  isSeen,
  noteOn,
  nothingUnread,
  seenLabel,
  STATUS_LETTERS,
  timeOf,
  totalsLabel,
  unreadLabel,
} from "./wording";

export { baselineAt, type BaselineChoice } from "./baseline/choose";

export { FolderWatcher } from "./events/folder-watcher";

export type { ChangedFile } from "./changes/file";
export { linesIn, type Hunk } from "./changes/hunks";

export type { Bookmark } from "./navigation/bookmark";
export { inHunk, type Position } from "./navigation/position";

export { requestFor } from "./scars/leave";
export { scarsIn, type ScarMark, type ShownText } from "./scars/marks";
export { targetNow } from "./scars/target";

export { UndoRefused } from "./undo/history";

export { changedFileOf, openOperation, type Operation } from "./stream/operations";
