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

/** Enough to get a range's review back from the cache. */
export interface SavedRange extends Pick<ReviewRequest, "source" | "bugs"> {
  branch: string | undefined;
}

/** The latest result of each repository. Every view of a review reads it here. */
export class Results implements vscode.Disposable {
  private readonly byRoot = new Map<string, EditorReview>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly storage: vscode.Memento) {}

  all(): ReviewResult[] {
    return this.states().flatMap((state) => state.result ?? []);
  }

  states(): EditorReview[] {
    return [...this.byRoot.values()];
  }

  get(root: string): EditorReview | undefined {
    return this.byRoot.get(root);
  }

  /** The range that was on show, also before the window was reloaded. */
  savedRange(root: string): SavedRange | undefined {
    return this.storage.get(`range ${root}`);
  }

  update(state: EditorReview): void {
    const { root, source, bugs, fingerprint } = state;
    this.byRoot.set(root, state);
    this.saveRange(root, source.kind === "range" ? { source, bugs, branch: fingerprint?.branch } : undefined);
    this.changes.fire();
  }

  delete(root: string): void {
    this.saveRange(root, undefined);
    if (this.byRoot.delete(root)) {
      this.changes.fire();
    }
  }

  dispose(): void {
    this.changes.dispose();
  }

  private saveRange(root: string, range: SavedRange | undefined): void {
    if (JSON.stringify(range) !== JSON.stringify(this.savedRange(root))) {
      void this.storage.update(`range ${root}`, range);
    }
  }
}
