import * as vscode from "vscode";
import type { Source } from "../core/git/change";
import type { ReviewResult } from "../core/review/result";
import type { ReviewState } from "../core/review/run/state";

export const STAGED: Source = { kind: "staged" };

/** What to review, and whether to hunt for bugs too. */
export type ReviewRequest = Pick<ReviewState, "root" | "source" | "bugs">;

/** A repository's latest review. */
export interface EditorReview extends ReviewState {
  /** Some rule needs a model, and none is set up. */
  lacksModel?: boolean;
  /** The user did not start it. It comes from the cache and the pattern rules alone. */
  recalled?: boolean;
}

/** The latest result of each repository. Every view of a review reads it here. */
export class Results implements vscode.Disposable {
  private readonly byRoot = new Map<string, EditorReview>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  all(): ReviewResult[] {
    return this.states().flatMap((state) => state.result ?? []);
  }

  states(): EditorReview[] {
    return [...this.byRoot.values()];
  }

  get(root: string): EditorReview | undefined {
    return this.byRoot.get(root);
  }

  update(state: EditorReview): void {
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
