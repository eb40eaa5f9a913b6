// What the agent has written in one working tree, and no review has read: on disk, on other branches, and in stashes.
import { join } from "node:path";
import { t } from "@vscode/l10n";
import { readEdits } from "../../edit-log/log";
import { readBlobs } from "../../git/content/blobs";
import { MAX_FILE_BYTES } from "../../git/content/read";
import { diff } from "../../git/diff";
import { branchWith } from "../../git/history";
import type { Repository } from "../../git/repository";
import { changedPaths, graft, withContents } from "../../git/snapshot";
import { SKIP_REASONS } from "../../review/result";
import { writtenAt } from "../../storage/disk";
import { statsAt } from "../../system/files";
import { groupBy } from "../../system/group-by";
import { isSecretPath } from "../../system/secrets";
import type { Session } from "../hooks/session";
import { isPolicyPath, listedTest, sameSizeTest, takeBaseline, uncopiedTest, untouchedTest } from "./baseline";
import { readHistory } from "./commits";
import { hasEditedIgnoreLists, newlyIgnored } from "./ignored";
import { baselineFromCommit, emptyTreeOf } from "./late-baseline";
import { olderNamedCommits } from "./named-commits";
import { bytesIn, withoutAgentsLines } from "./others-lines";
import { readOthersShellEdits } from "./shell-writes";
import { appliedStashes, newStashes } from "./stashes";
import type { Baseline, Turn } from "./state";
import type { Footprint } from "./footprint";

/** Only lines that differ from `before` and from each of `known` are the agent's. */
export interface AgentChange {
  /** The branch or stash that holds it. Absent for the files on disk. */
  ref?: string;
  before: string;
  known: string[];
  after: string;
}

export interface UnreviewedWork {
  repository: Repository;
  changes: AgentChange[];
  /** The tree to take the rules from. */
  policy: string;
  /** Files that the agent wrote and that are in no change, each with the reason. */
  skipped: string[];
  /** The baseline once all of this has been reviewed. */
  reviewed: Baseline;
}

export interface WorkRequest {
  session: Session;
  repository: Repository;
  turn: Turn;
  footprint: Footprint;
  /** The time of the turn's own baseline, and the time now. */
  since: number;
  time: number;
  /** The branches that other worktrees have checked out. */
  otherBranches: string[];
}

export async function findUnreviewedWork(request: WorkRequest): Promise<UnreviewedWork> {
  const { repository, turn, footprint, since, time, otherBranches } = request;
  const { root, parents } = repository;
  const saved = turn.baselines.find((it) => it.root === root);
  const baseline = saved ?? (await baselineFromCommit(repository, turn, since, footprint.times));
  const history = await readHistory(repository, baseline, footprint.times);
  const edited = new Set(footprint.edits.map(({ path }) => path));

  const options = { time, customRules: turn.customRules, earlier: baseline };
  let now = await takeBaseline(repository, options);
  let changed = await changedPaths(repository, baseline.tree, now.tree);
  const forced = await newlyIgnored(repository, baseline, now, changed, [...edited]);
  if (forced.length > 0) {
    now = await takeBaseline(repository, { ...options, forced });
    changed = await changedPaths(repository, baseline.tree, now.tree);
  }

  const unedited = changed.filter((path) => !edited.has(path));
  const others = new Set(othersFiles(unedited, baseline, footprint));
  const sameSize = unedited.filter((path) => !others.has(path)).filter(sameSizeTest(baseline));
  const policy = await graft(repository, baseline.tree, now.tree, [...others, ...sameSize]);
  const before = await withOthersLines(request, baseline, policy, now.tree);
  const applied = await appliedStashes(repository, baseline, now, new Set(changed));
  const copied = await olderNamedCommits(repository, baseline, footprint.copiedFrom);
  const changeTo = (after: string, bases: string[], ref?: string): AgentChange => {
    const [first, ...rest] = ref ? [bases[0] ?? emptyTreeOf(repository), ...bases, before] : [before, ...bases];
    const known = [...new Set([...rest, ...history.visited, ...applied, ...copied])].filter((tree) => tree !== first);
    return { ref, before: first, known, after };
  };

  const movedTo = parents.flatMap((it) => history.basesOf(it)).filter((base) => base !== baseline.head);
  const branches = history.tips.map(async (tip) =>
    changeTo(tip, history.basesOf(tip), (await branchWith(repository, tip)) ?? tip.slice(0, 8)),
  );
  const stashed = await newStashes(repository, baseline, footprint.times, otherBranches);
  return {
    repository,
    changes: [
      ...(before === now.tree ? [] : [changeTo(now.tree, movedTo)]),
      ...(await Promise.all(branches)),
      ...stashed.map(({ name, base, tree }) => changeTo(tree, [base], name)),
    ],
    policy,
    skipped: [
      ...skippedFiles(baseline, now, footprint, hasEditedIgnoreLists(repository, baseline, changed)),
      ...sameSize.map((path) => `${path} (${t`same size as before, and no copy to compare with`})`),
    ],
    reviewed: { ...now, dropped: history.dropped },
  };
}

/** The changed files that the agent has not written at all. An ignored or secret file that it stages is its doing. */
function othersFiles(changed: string[], baseline: Baseline, footprint: Footprint): string[] {
  const [isUntouched, wasIgnored] = [untouchedTest(baseline), listedTest(baseline.ignored)];
  const wasThere = (path: string) =>
    isUntouched(path) && (isPolicyPath(path) || !(wasIgnored(path) || isSecretPath(path)));
  return changed.filter((path) => wasThere(path) || !footprint.wroteAt(writtenAt(join(baseline.root, path))));
}

/** `before`, with what other agents wrote. Where the baseline has no copy, the edit log gives one. */
async function withOthersLines(request: WorkRequest, baseline: Baseline, before: string, after: string) {
  const { session, repository, turn, footprint } = request;
  const since = Math.floor(baseline.time);
  const newestFirst = [...readEdits(repository.gitDir, since), ...readOthersShellEdits(session, baseline.root, since)];
  const logged = groupBy(
    newestFirst.reverse().sort((a, b) => a.time - b.time),
    ({ path }) => path,
  );
  const entries = logged.size > 0 ? await diff(repository.git, before, { tree: after }, []) : [];
  const isUncopied = uncopiedTest(baseline);
  const contents = new Map<string, Buffer>();
  const othersOnly: string[] = [];

  for (const entry of entries.filter(({ path, kind }) => logged.has(path) && kind === "file" && !isPolicyPath(path))) {
    const edits = logged.get(entry.path) ?? [];
    const others = edits.filter(({ session }) => !turn.sessions.includes(session));
    const lastWrite = footprint.edits.find(({ path }) => path === entry.path)?.writtenAt ?? Infinity;
    const isFirstWrite = isUncopied(entry.path) && lastWrite < baseline.time;
    const original = isFirstWrite ? bytesIn(edits[0]?.before ?? "unknown") : undefined;
    if (others.length > 0 || original) {
      const project = { root: repository.root, repository };
      const blobs = await readBlobs(project, [entry.before ?? [], entry.after ?? []].flat());
      const bytesOf = (blob = "") => blobs.get(blob) ?? Buffer.alloc(0);
      const first = original ?? bytesOf(entry.before);
      // With no hook before an edit, its start is known only if this agent cannot have written the file.
      const isUnwritten = !footprint.hasRunCommand && !footprint.edits.some(({ path }) => path === entry.path);
      const steps = others.map((it, index) =>
        isUnwritten && it.before === "unknown" ? { ...it, before: others[index - 1]?.after ?? first } : it,
      );
      const content = await withoutAgentsLines(first, steps, bytesOf(entry.after));
      if (content.equals(bytesOf(entry.after))) {
        othersOnly.push(entry.path);
      } else if (!content.equals(bytesOf(entry.before))) {
        contents.set(entry.path, content);
      }
    }
  }
  return withContents(repository, await graft(repository, before, after, othersOnly), contents);
}

/** An ignored file counts if an edit tool wrote it, or if it is new in a turn that also edited what git ignores. */
function skippedFiles(baseline: Baseline, now: Baseline, footprint: Footprint, editedIgnoreLists: boolean): string[] {
  const edited = new Set(footprint.edits.map(({ path }) => path));
  const wasUncopied = uncopiedTest(baseline);
  return [...new Set([...now.uncopied, ...now.ignored, ...[...edited].filter(uncopiedTest(now))])].flatMap((path) => {
    const stats = statsAt(join(now.root, path));
    if (!stats || !(edited.has(path) || (stats.ctimeMs >= baseline.time && footprint.wroteAt(stats.ctimeMs)))) {
      return [];
    }
    if (isSecretPath(path) || stats.size > MAX_FILE_BYTES) {
      return `${path} (${isSecretPath(path) ? t`secret file` : SKIP_REASONS.oversized()})`;
    }
    // A worktree has a file there, and is reviewed on its own.
    if (statsAt(join(now.root, path, ".git"))?.isDirectory() && !wasUncopied(path)) {
      return `${path} (${t`another repository`})`;
    }
    return edited.has(path) || (editedIgnoreLists && !wasUncopied(path)) ? `${path} (${t`ignored by git`})` : [];
  });
}
