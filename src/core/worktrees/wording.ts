import { t } from "@vscode/l10n";
import { agentTitle } from "../agents/agents";
import type { WorktreeSummary } from "./worktree-list";

/** Each is empty when there is nothing to say. */
export function worktreeLabels({ unread, openScars, agents }: WorktreeSummary) {
  return {
    unread: unread ? t`${unread} unread` : "",
    scars: openScars > 1 ? t`${openScars} open scars` : openScars === 1 ? t`1 open scar` : "",
    agents: agents.length > 0 ? t`${agents.map(agentTitle).join(", ")} at work` : "",
  };
}

export function noOtherWorktree(): string {
  return t`This project has no other worktree. Make one with git worktree add.`;
}
