// A review as the editor and the terminal view keep it. `job.ts` does the work, on another thread.
import { t } from "@vscode/l10n";
import type { Source } from "../../git/change";
import type { Project } from "../../git/repository";
import type { RequestProgress } from "../../models/asker";
import type { RulesFormatError } from "../../rules";
import { messageOf, type ErrorCode } from "../../system/error";
import type { Finding, ReviewResult } from "../result";
import type { ChangeFingerprint } from "./change-fingerprint";
import type { Estimate, JobContext } from "./job";

/** Why a review did not run. It has no code when the cause was unforeseen. */
interface Refusal extends Error {
  code?: ErrorCode;
  problems?: RulesFormatError["problems"];
}

/** A review is running, has a result, was refused, or else was cancelled. */
export interface ReviewState {
  root: string;
  source: Source;
  /** The user asked for the bug hunt, beside any rules. */
  bugs?: boolean;
  /** Those found so far, or the result's. */
  findings: Finding[];
  dismissed: Finding[];
  progress?: RequestProgress;
  result?: ReviewResult;
  refusal?: Refusal;
  /** Taken just before the review. */
  fingerprint?: ChangeFingerprint;
  /** Why the result may no longer be true. */
  outdated?: string;
  /** Nothing was sent, because the user has not agreed to a review of this size. */
  tooLarge?: Estimate;
}

/** Starts a job with `run`, and reports each state while it runs. Resolves to the last state, and never rejects. */
export async function trackReview(
  { root, source, bugs, signal }: Pick<ReviewState, "root" | "source" | "bugs"> & { signal: AbortSignal },
  run: (context: JobContext) => Promise<ReviewResult>,
  onChange: (state: ReviewState) => void,
): Promise<ReviewState> {
  let state: ReviewState = { root, source, bugs, findings: [], dismissed: [] };
  const update = (changes: Partial<ReviewState>) => onChange((state = { ...state, ...changes }));

  update({ progress: { done: 0, total: 0 } });
  try {
    const result = await run({
      signal,
      onFingerprint: (fingerprint) => update({ fingerprint }),
      onTooLarge: (tooLarge) => update({ tooLarge }),
      onProgress: (progress) => update({ progress }),
      onFindings: (findings) => update({ findings: [...state.findings, ...findings] }),
    });
    return { ...state, progress: undefined, result, findings: result.findings, dismissed: result.dismissed };
  } catch (error) {
    const refusal = error instanceof Error ? error : new Error(messageOf(error));
    return { ...state, progress: undefined, refusal: signal.aborted ? undefined : refusal };
  }
}

/**
 * Says whether a finished review is out of date `now`, and applies the dismissals. Returns `state` if
 * nothing changed.
 */
export async function refreshState<State extends ReviewState>(
  state: State,
  now: ChangeFingerprint,
  project: Project,
): Promise<State> {
  const { fingerprint = now } = state;
  const isEdited = fingerprint.change !== now.change;
  const outdated = isEdited ? t`The change or its rules were edited after this review.` : undefined;

  const { applyDismissals, applyDismissalsToFindings } = await import("../dismissals/apply");
  const result = state.result && (await applyDismissals(project, state.result));
  const { findings, dismissed } = result ?? (await applyDismissalsToFindings(project, state));
  const next = { fingerprint, outdated, result, findings, dismissed };
  const isSame = Object.entries(next).every(([key, value]) => state[key as keyof typeof next] === value);
  return isSame ? state : { ...state, ...next };
}

/** For when the change cannot be read. A result that cannot be confirmed must not go on saying that it passed. */
export function markUnconfirmed<State extends ReviewState>(state: State, error: unknown): State {
  return { ...state, outdated: t`It is not known whether this review still holds. ${messageOf(error)}` };
}

/** Whether the branch, the commit, the content and the rules are all the same. */
export function isSameChange(one: ChangeFingerprint, other: ChangeFingerprint): boolean {
  return one.branch === other.branch && one.commit === other.commit && one.change === other.change;
}
