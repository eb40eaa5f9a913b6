// Keeps each result up to date with its repository. It makes no request, unless `reviewOnStage` is on.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { gapsByReason } from "../../core/report/wording";
import type { ChangeFingerprint } from "../../core/review";
import { isSameChange, markUnconfirmed, refreshState } from "../../core/review/run/state";
import { Batch } from "../batch";
import { warn } from "../command";
import type { EditorSetup } from "../model/setup";
import { STAGED, type EditorReview, type ReviewRequest } from "../results";
import type { Services } from "../services";
import { dailyLimitStep } from "../view/headline";
import { watchWorkspace } from "../watchers";

/** Staging often takes several clicks, so a review waits for the last one. */
const SETTLE_MS = 2000;
/** A build may write for minutes, so refreshes are spaced out. */
const DISK_PAUSE_MS = 1000;

export function registerRefresh(
  services: Pick<Services, "log" | "repositories" | "results" | "reviewer" | "loadSetup">,
): vscode.Disposable {
  const { log, repositories, results, reviewer, loadSetup } = services;
  const lastStaged = new Map<string, ChangeFingerprint>();
  const settling = new Map<string, NodeJS.Timeout>();
  let limitWarningDay = "";

  async function refresh(root: string): Promise<void> {
    if (!repositories.known().includes(root)) {
      clearTimeout(settling.get(root));
      lastStaged.delete(root);
      reviewer.forget(root);
      return;
    }
    const state = results.get(root);
    // The extension starts in every window, for scars. A project with no rules has no review to refresh.
    if (state ? state.progress : !repositories.haveRules() && !results.savedRange(root)) {
      return;
    }

    const setup = await loadSetup(root);
    const staged = await reviewer.fingerprint(setup, STAGED);
    const shown = state ?? (await recallSavedRange(setup, staged.branch));
    const isStaged = (shown?.source ?? STAGED).kind === "staged";
    const now = shown && !isStaged ? await reviewer.fingerprint(setup, shown.source) : staged;
    const kept = shown && !isObsolete(shown, now) ? await refreshState(shown, now, setup.project) : undefined;

    const last = lastStaged.get(root);
    const hasChanged = !last || !isSameChange(last, staged);
    const mayBeCached = (hasChanged || last.cachedAt !== staged.cachedAt) && !staged.isEmpty;
    const next = mayBeCached && (isStaged || !kept) ? await recallIfBetter(kept, setup, staged) : kept;

    // The user may have started a review meanwhile.
    if (results.get(root) !== state) {
      refreshing.add(root);
      return;
    }
    lastStaged.set(root, staged);
    if (last && hasChanged) {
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
      const isReviewed =
        state?.source.kind === "staged" && state.fingerprint?.change === staged.change && !state.recalled;
      if (!state?.progress && !isReviewed) {
        const reviewed = await reviewer.review({ root, source: STAGED, bugs: state?.bugs }, { byUser: false });
        if (reviewed?.result?.usage.isOverLimit) {
          warnOfLimit();
        }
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

  /** Once a day, because the view may be closed and each staging would repeat it. */
  function warnOfLimit(): void {
    const today = new Date().toDateString();
    if (limitWarningDay !== today) {
      limitWarningDay = today;
      warn(t`The daily limit stopped review on stage, so some rules were not checked.`, dailyLimitStep());
    }
  }

  /**
   * A complete result from the cache replaces `kept`. A partial one never replaces a review that the
   * user asked for.
   */
  async function recallIfBetter(kept: EditorReview | undefined, setup: EditorSetup, fingerprint: ChangeFingerprint) {
    if (kept && isComplete(kept)) {
      return kept;
    }
    // The rules alone must not answer for a hunt.
    const recalled = await recall(setup, { source: STAGED, bugs: kept?.bugs }, fingerprint);
    if (!recalled) {
      return kept;
    }
    const isWorthShowing = isComplete(recalled) || (recalled.findings.length > 0 && (!kept || kept.recalled));
    return isWorthShowing ? recalled : kept;
  }

  async function recallSavedRange(setup: EditorSetup, branch: string | undefined): Promise<EditorReview | undefined> {
    const saved = results.savedRange(setup.project.root);
    return saved && saved.branch === branch
      ? recall(setup, saved, await reviewer.fingerprint(setup, saved.source))
      : undefined;
  }

  async function recall(
    setup: EditorSetup,
    { source, bugs }: Omit<ReviewRequest, "root">,
    fingerprint: ChangeFingerprint,
  ): Promise<EditorReview | undefined> {
    const result = await reviewer.recall(setup, source, bugs).catch(() => undefined);
    if (!result) {
      return undefined;
    }
    const { root, findings, dismissed } = result;
    return { root, source, bugs, findings, dismissed, result, fingerprint, recalled: true };
  }

  function onRefreshFailed(root: string, error: unknown): never {
    const state = results.get(root);
    if (state?.result) {
      results.update(markUnconfirmed(state, error));
    }
    throw error;
  }

  /** Source Control says nothing of an agent's edits while the window is in the background. */
  function refreshFromDisk(): void {
    const current = results.states().filter(({ source, outdated }) => source.kind !== "staged" && !outdated);
    current.forEach(({ root }) => refreshing.add(root));
  }

  const refreshing = new Batch(
    250,
    (root: string) => refresh(root).catch((error: unknown) => onRefreshFailed(root, error)),
    log,
  );
  const afterWrites = new Batch(DISK_PAUSE_MS, refreshFromDisk, log);
  return vscode.Disposable.from(
    repositories.onDidChange((root) => refreshing.add(root)),
    watchWorkspace(() => afterWrites.add()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("kanzaki") && results.states().forEach(({ root }) => refreshing.add(root)),
    ),
    refreshing,
    afterWrites,
    { dispose: () => settling.forEach(clearTimeout) },
  );
}

function isComplete({ result, outdated }: EditorReview): boolean {
  return result !== undefined && !outdated && gapsByReason(result).size === 0;
}

/** A review is dropped when the branch is switched, its change is gone, or it is both out of date and partial. */
function isObsolete({ fingerprint, source, result, recalled }: EditorReview, now: ChangeFingerprint): boolean {
  const then = fingerprint ?? now;
  if (then.branch !== now.branch || (source.kind === "staged" && then.commit !== now.commit)) {
    return true;
  }
  const isPartial = !result || (recalled === true && gapsByReason(result).size > 0);
  return then.change !== now.change && (now.isEmpty || then.isEmpty || isPartial);
}
