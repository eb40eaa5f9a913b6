import { t } from "@vscode/l10n";

/** What a user can do in the live view. A key is the character that it types, or "left", "right", "space" or "tab". */
export const ACTIONS = {
  nextHunk: { key: "j", title: () => t`Go to the next hunk` },
  previousHunk: { key: "k", title: () => t`Go to the previous hunk` },
  nextFile: { key: "right", title: () => t`Go to the next file` },
  previousFile: { key: "left", title: () => t`Go to the previous file` },
  nextUnread: { key: ".", title: () => t`Go to the next unread hunk or finding` },
  follow: { key: "f", title: () => t`Follow the newest change` },
  ask: { key: "a", title: () => t`Ask the agent to explain this change` },
  reject: { key: "r", title: () => t`Tell the agent to revert this change` },
  comment: { key: "c", title: () => t`Leave the agent a comment` },
  revert: { key: "x", title: () => t`Revert this hunk` },
  edit: { key: "e", title: () => t`Open the file at this line` },
  toggleSeen: { key: "space", title: () => t`Mark this hunk as seen, or clear the mark` },
  undo: { key: "u", title: () => t`Undo the last scar, revert or reset` },
  review: { key: "v", title: () => t`Review the changes against the rules` },
  lookForBugs: { key: "b", title: () => t`Review the changes, and hunt for bugs too` },
  nextFinding: { key: "]", title: () => t`Go to the next finding` },
  previousFinding: { key: "[", title: () => t`Go to the previous finding` },
  resetBaseline: { key: "R", title: () => t`Reset the baseline to HEAD` },
  chooseBase: { key: "B", title: () => t`Show the branch's whole work, committed or not` },
  nextWorktree: { key: "t", title: () => t`Go to the next worktree` },
  previousWorktree: { key: "T", title: () => t`Go to the previous worktree` },
  toggleStream: { key: "tab", title: () => t`Switch between the changes and the stream of operations` },
  help: { key: "?", title: () => t`List the keys` },
} as const;

export type Action = keyof typeof ACTIONS;
