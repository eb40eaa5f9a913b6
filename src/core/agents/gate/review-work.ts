// Finds the agent's unreviewed work in every working tree, and reviews it.
import { resolve } from "node:path";
import { t } from "@vscode/l10n";
import { listIndex, listSide } from "../../git/list";
import { graft } from "../../git/snapshot";
import { listWorktrees } from "../../git/worktrees";
import type { ReviewResult } from "../../review/result";
import { loadSetup } from "../../setup/setup";
import { digest } from "../../system/digest";
import { KanzakiError, messageOf } from "../../system/error";
import type { Session } from "../hooks/session";
import { readActivity } from "./activity";
import { isPolicyPath, openForGate } from "./baseline";
import { findUnreviewedWork, type UnreviewedWork } from "./changes";
import { listBriefly } from "./list-briefly";
import { lastActive, readPeers, type Peer } from "./peers";
import { hasUnreviewedWork, type Baseline, type Turn } from "./state";
import { footprintIn, mayHaveWrittenIn, rootsToReview } from "./footprint";

/** Shorter than the stop hook's timeout, so that there is time to tell the user. */
const DEADLINE_MS = 540_000;

export interface Outcome {
  /** `ref` is the branch or stash, for a change that is not on disk. */
  results: (ReviewResult & { ref?: string })[];
  /** What was left out before any review, for the user. */
  notices: string[];
  /** The same as long as the agent changes nothing. Absent when it has written nothing. */
  digest?: string;
  baselines: Baseline[];
}

export async function reviewWork(session: Session, turn: Turn, time: number, env: NodeJS.ProcessEnv): Promise<Outcome> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const { works, notices } = await findAllWork(session, turn, time, env, signal);
  const [home] = works;
  const homePolicy = home ? await policyFilesOf(home) : [];
  const trees = works.flatMap(({ changes }) => changes.map(({ after }) => after));
  const results: Outcome["results"] = [];

  for (const work of works.filter(({ changes }) => changes.length > 0)) {
    const { repository, changes } = work;
    const { root } = repository;
    const { model, changedFilesOnly } = await loadSetup(session.root, { env, signal, feature: "gate" });
    const { reviewChange } = await import("./review-change");
    const isSameProject = home?.repository.commonDir === repository.commonDir;
    // Rules and ignore lists that git does not track are missing from a new worktree.
    const present = new Set(work === home ? homePolicy : await policyFilesOf(work));
    const missing = isSameProject ? homePolicy.filter((path) => !present.has(path)) : [];
    const options = {
      project: { root, repository },
      policyFrom: await graft(repository, work.policy, home?.policy ?? "", missing),
      customRules: isSameProject ? turn.customRules : undefined,
      intent: intentOf(turn),
      model,
      changedFilesOnly,
      signal,
    };
    for (const change of changes) {
      try {
        results.push(...(await reviewChange(change, options)).map((result) => ({ ...result, ref: change.ref })));
      } catch (error) {
        const hasNoRules = error instanceof KanzakiError && error.code === "no-rules";
        const reason = hasNoRules ? t`It has no rules.` : messageOf(error);
        notices.push(t`The agent's work in ${change.ref ?? root} was not reviewed: ${reason}`);
      }
    }
  }

  // Hooks in the user's own settings also run in projects that do not use Kanzaki.
  const hasRules = turn.customRules ?? homePolicy.some((path) => path.endsWith("/rules.md"));
  return {
    results,
    notices: hasRules ? [...notices, ...turn.notices] : [],
    digest: trees.length > 0 ? digest(trees) : undefined,
    baselines: works.map(({ reviewed }) => reviewed),
  };
}

/** The working tree that the agent runs in comes first. */
async function findAllWork(session: Session, turn: Turn, time: number, env: NodeJS.ProcessEnv, signal: AbortSignal) {
  const own = await openForGate(session, session.root, env, signal);
  const [activity, peers, worktrees] = [readActivity(session), readPeers(session), own ? await listWorktrees(own) : []];
  const since = Math.min(time, ...turn.baselines.map((it) => it.time));
  const roots = rootsToReview(turn, activity, worktrees, since);
  const works: UnreviewedWork[] = [];
  const notices = peers.flatMap((peer) => stalledNotice(peer, turn) ?? []);

  // It grows as submodules and inner repositories are found.
  const places = new Set([...roots, ...worktrees.map((it) => it.root)]);
  for (const root of places) {
    const footprint = footprintIn(root, turn, activity, peers, since);
    const otherBranches = worktrees.flatMap((it) => (it.root === root ? [] : it.branch));
    try {
      const isActive = footprint.times.length > 0 || roots.includes(root);
      const repository = root === own?.root ? own : isActive && (await openForGate(session, root, env, signal));
      if (repository && roots.includes(root)) {
        const work = await findUnreviewedWork({ session, repository, turn, footprint, since, time, otherBranches });
        works.push(work);
        (await innerRoots(work)).forEach((inner) => places.add(inner));
        const skipped = work.skipped.map((it) => (root === turn.roots[0] ? it : `${root}/${it}`));
        notices.push(...(skipped.length > 0 ? [t`Not reviewed: ${listBriefly(skipped)}`] : []));
      } else if (repository && (await mayHaveWrittenIn(repository, footprint))) {
        notices.push(
          t`${root} changed while the agent ran a command, and was not reviewed. If the agent wrote there, run kanzaki check in it.`,
        );
      }
    } catch (error) {
      if (turn.roots.includes(root)) {
        throw error;
      }
      notices.push(t`The agent's work in ${root} was not reviewed: ${messageOf(error)}`);
    }
  }
  return { works, notices };
}

async function innerRoots({ repository, reviewed }: UnreviewedWork): Promise<string[]> {
  const submodules = (await listIndex(repository)).flatMap(({ kind, path }) => (kind === "submodule" ? path : []));
  const untracked = reviewed.uncopied.filter((path) => path.endsWith("/"));
  return [...submodules, ...untracked].map((path) => resolve(repository.root, path));
}

/** Another agent has done nothing here since before this turn. It may be waiting for the user, or have crashed. */
function stalledNotice(peer: Peer, turn: Turn): string | undefined {
  const isStalled =
    peer.turn.roots.some((root) => turn.roots.includes(root)) &&
    hasUnreviewedWork(peer.session, peer.turn) &&
    lastActive(peer) <= (turn.times.at(-1)?.start ?? 0);
  return isStalled
    ? t`Another agent's turn here has not ended, so its work is not reviewed yet. After 30 silent minutes, the next turn takes it over.`
    : undefined;
}

async function policyFilesOf({ repository, policy }: UnreviewedWork): Promise<string[]> {
  const files = await listSide({ root: repository.root, repository }, { tree: policy });
  return files.map(({ path }) => path).filter(isPolicyPath);
}

/** A prompt such as "Go ahead" means little without those before it. The latest is first, since a long intent is cut. */
function intentOf({ prompts }: Turn): string {
  const [latest = "", ...earlier] = prompts.toReversed();
  return [latest, ...earlier.map((prompt) => `Before that, the user had said: ${prompt}`)].join("\n\n");
}
