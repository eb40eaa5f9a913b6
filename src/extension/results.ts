import * as vscode from "vscode";
import type { Source } from "../core/git/change";
import type { Estimate, ChangeFingerprint } from "../core/review";
import type { Finding, ReviewResult } from "../core/review/result";
import type { RulesFormatError } from "../core/rules";
import type { ErrorCode } from "../core/system/error";

/** Why a review did not run. It has no code when the cause was unforeseen. */
export interface Refusal {
  message: string;
  code?: ErrorCode;
  problems?: RulesFormatError["problems"];
}

export const STAGED: Source = { kind: "staged" };

/** A repository's latest review. It is running, has a result, was refused, or else was cancelled. */
export interface ReviewState {
  root: string;
  source: Source;
  /** Those found so far, or the result's. */
  findings: Finding[];
  progress?: { done: number; total: number };
  result?: ReviewResult;
  refusal?: Refusal;
  /** Taken just before the review. */
  stamp?: ChangeFingerprint;
  /** Why the result may no longer hold. */
  outdated?: string;
  /** Some rule needs a model, and none is set up. */
  lacksModel?: boolean;
  /** Nothing was sent, because this is more than goes unasked. */
  held?: Estimate;
  /** Nobody asked for it: it is what the cache and the pattern rules know. */
  recalled?: boolean;
}

/** The latest result of each repository. Every view of a review reads it here. */
export class Results implements vscode.Disposable {
  private readonly byRoot = new Map<string, ReviewState>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  all(): ReviewResult[] {
    return this.states().flatMap((state) => state.result ?? []);
  }

  states(): ReviewState[] {
    return [...this.byRoot.values()];
  }

  get(root: string): ReviewState | undefined {
    return this.byRoot.get(root);
  }

  update(state: ReviewState): void {
    this.byRoot.set(state.root, state);
    this.changes.fire();
  }

  delete(root: string): void {
    if (this.byRoot.delete(root)) {
      this.changes.fire();
    }
  }

  dispose(): void {
    this.changes.dispose();
  }
}
