// Keeps each result true to its repository, with no request unless the user has asked for reviews on staging.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { gapsByReason } from "../../core/report/wording";
import type { ChangeFingerprint } from "../../core/review";
import { messageOf } from "../../core/system/error";
import { Batch } from "../batch";
import type { EditorSetup } from "../model/setup";
import { STAGED, type ReviewState } from "../results";
import type { Services } from "../services";
import { onEveryEvent } from "../watchers";

/** Staging is often several clicks. */
const SETTLE_MS = 2000;
/** A build may write for minutes. */
const DISK_PAUSE_MS = 1000;

export function registerRefresh(services: Services): vscode.Disposable {
  const { log, repositories, results, reviewer, thread } = services;
  const lastStaged = new Map<string, ChangeFingerprint>();
  const settling = new Map<string, NodeJS.Timeout>();

  async function refresh(root: string): Promise<void> {
    if (!repositories.known().includes(root)) {
      clearTimeout(settling.get(root));
      lastStaged.delete(root);
      reviewer.forget(root);
      return;
    }
    const state = results.get(root);
    // The extension starts in every window, for scars. A project with no rules has no review to keep up.
    if (state ? state.progress : !repositories.haveRules()) {
      return;
    }

    const setup = await reviewer.setup(root);
    const staged = await thread.run("stamp", { ...setup, source: STAGED });
    const isStaged = (state?.source ?? STAGED).kind === "staged";
    const now = state && !isStaged ? await thread.run("stamp", { ...setup, source: state.source }) : staged;
    const kept = state && (await carriedOver(state, now, setup));

    const last = lastStaged.get(root);
    const hasMoved = last?.change !== staged.change || last.commit !== staged.commit || last.branch !== staged.branch;
    const mayBeKnown = (hasMoved || last.cachedAt !== staged.cachedAt) && !staged.isEmpty;
    const next = mayBeKnown && (isStaged || !kept) ? await bestKnown(kept, setup, staged) : kept;

    // The user may have started a review meanwhile.
    if (results.get(root) !== state) {
      refreshing.add(root);
      return;
    }
    lastStaged.set(root, staged);
    if (last && hasMoved) {
      reviewOnceSettled(setup, staged);
    }
    if (!next) {
      results.delete(root);
    } else if (next !== state) {
      results.update(next);
    }
  }

  function reviewOnceSettled({ project: { root }, model }: EditorSetup, staged: ChangeFingerprint): void {
    async function review(): Promise<void> {
      const state = results.get(root);
      const isReviewed = state?.source.kind === "staged" && state.stamp?.change === staged.change && !state.recalled;
      if (!state?.progress && !isReviewed) {
        await reviewer.review(root, STAGED, { byUser: false });
        refreshing.add(root);
      }
    }

    clearTimeout(settling.get(root));
    const isWanted = vscode.workspace.getConfiguration("kanzaki").get<boolean>("reviewOnStage");
    if (isWanted && !staged.isEmpty && model.unavailable === undefined) {
      settling.set(
        root,
        setTimeout(() => void review(), SETTLE_MS),
      );
    }
  }

  /** The cache's result when it is complete. Its part of one, only where it hides nothing that the user asked for. */
  async function bestKnown(kept: ReviewState | undefined, setup: EditorSetup, stamp: ChangeFingerprint) {
    if (kept && isSettled(kept)) {
      return kept;
    }
    const result = await reviewer.recall(setup, STAGED).catch(() => undefined);
    if (!result) {
      return kept;
    }
    const { root, source, findings } = result;
    const recalled: ReviewState = { root, source, findings, result, stamp, recalled: true };
    const isWorthShowing = isSettled(recalled) || (findings.length > 0 && (!kept || kept.recalled));
    return isWorthShowing ? recalled : kept;
  }

  /** A result that cannot be confirmed must not go on saying that it passed. */
  function doubt(root: string, error: unknown): never {
    const state = results.get(root);
    if (state?.result) {
      results.update({ ...state, outdated: t`It is not known whether this review still holds. ${messageOf(error)}` });
    }
    throw error;
  }

  /** Source Control says nothing of an agent's edits while the window is in the background. */
  function refreshFromDisk(): void {
    const standing = results.states().filter(({ source, outdated }) => source.kind !== "staged" && !outdated);
    standing.forEach(({ root }) => refreshing.add(root));
  }

  const refreshing = new Batch(250, (root: string) => refresh(root).catch((error: unknown) => doubt(root, error)), log);
  const afterWrites = new Batch(DISK_PAUSE_MS, refreshFromDisk, log);
  return vscode.Disposable.from(
    repositories.onDidChange((root) => refreshing.add(root)),
    onEveryEvent(vscode.workspace.createFileSystemWatcher("**"), () => afterWrites.add()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("kanzaki") && results.states().forEach(({ root }) => refreshing.add(root)),
    ),
    refreshing,
    afterWrites,
    { dispose: () => settling.forEach(clearTimeout) },
  );
}

function isSettled({ result, outdated }: ReviewState): boolean {
  return result !== undefined && !outdated && gapsByReason(result).size === 0;
}

/** What is left of a review now. Nothing on another branch, or once its change is committed or withdrawn. */
async function carriedOver(
  state: ReviewState,
  now: ChangeFingerprint,
  { project }: EditorSetup,
): Promise<ReviewState | undefined> {
  const { stamp = now, source } = state;
  if (stamp.branch !== now.branch || (source.kind === "staged" && stamp.commit !== now.commit)) {
    return undefined;
  }
  const outdated = stamp.change === now.change ? undefined : t`The change or its rules were edited after this review.`;
  const isPartial = state.recalled && state.result && gapsByReason(state.result).size > 0;
  if (outdated && (now.isEmpty || stamp.isEmpty || !state.result || isPartial)) {
    return undefined;
  }

  const { applyDismissals } = await import("../../core/review");
  const result = state.result && (await applyDismissals(project, state.result));
  const isSame = result === state.result && outdated === state.outdated && stamp === state.stamp;
  return isSame ? state : { ...state, stamp, outdated, result, findings: result?.findings ?? state.findings };
}
