import { posix } from "node:path";
import * as vscode from "vscode";
import { agentTitle } from "../../../core/agents/agents";
import type { Finding } from "../../../core/review/result";
import {
  countsLabel,
  isSeen,
  noteOn,
  seenLabel,
  STATUS_LETTERS,
  timeOf,
  type Operation,
  type ChangedFile,
} from "../../../core/watch";
import { worktreeLabels } from "../../../core/worktrees/wording";
import type { WorktreeSummary } from "../../../core/worktrees/worktree-list";
import { LIVE_SCHEME } from "../../uris";
import { countFindings, ICONS } from "../../view/headline";
import type { LiveRow } from "./list";

export function fileRow(root: string, file: ChangedFile, seen: ReadonlySet<string>, findings: Finding[]): LiveRow {
  const { dir, base } = posix.parse(file.path);
  const progress = seenLabel(file, seen);
  const found = findings.length > 0 && countFindings(findings.length);
  const worst = findings.some(({ rule }) => rule.severity === "error") ? ICONS.failed : ICONS.warned;
  return {
    ...commandRow(root, file.path),
    label: base,
    description: [`${STATUS_LETTERS[file.status]} ${countsLabel(file)}`, found, progress, dir]
      .filter(Boolean)
      .join(" · "),
    detail: noteOn(file),
    icon: found ? worst : isSeen(file, seen) ? ["check", "testing.iconPassed"] : undefined,
    resourceUri: iconUri(file.path),
  };
}

export function operationRow(root: string, operation: Operation): LiveRow {
  const { id, tool, path, agent, description } = operation;
  return {
    ...commandRow(root, id),
    label: `${timeOf(operation)} ${tool} ${posix.basename(path)}`,
    description: [countsLabel(operation), description, posix.parse(path).dir].filter(Boolean).join(" · "),
    detail: agentTitle(agent),
    resourceUri: iconUri(path),
  };
}

/** The current worktree holds the rows of its changes. A click on another goes there. */
export function worktreeRow(summary: WorktreeSummary, changes: LiveRow[]): LiveRow {
  const { root, branch, isCurrent, agents } = summary;
  return {
    root,
    // No path starts with a slash. A new id makes VS Code expand the row.
    id: `/${isCurrent ? "current" : "other"}/${root}`,
    label: branch,
    description: Object.values(worktreeLabels(summary)).filter(Boolean).join(" · "),
    detail: root,
    icon: [agents.length > 0 ? "sync~spin" : isCurrent ? "eye" : "git-branch"],
    command: { title: "", command: "kanzaki.live.showWorktree", arguments: [root] },
    children: isCurrent ? changes : undefined,
    open: true,
  };
}

function commandRow(root: string, id: string) {
  return { root, id, command: { title: "", command: "kanzaki.live.show", arguments: [id] } };
}

/** A `file:` URI would get the Git extension's badges. Those compare with HEAD, not with the baseline. */
function iconUri(path: string): vscode.Uri {
  return vscode.Uri.from({ scheme: LIVE_SCHEME, path: `/${path}` });
}
