import * as vscode from "vscode";
import type { ReviewResult } from "../core/review/result";

/** The latest result of each repository. Every view of a review reads it here. */
export class Results implements vscode.Disposable {
  private readonly byRoot = new Map<string, ReviewResult>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  all(): ReviewResult[] {
    return [...this.byRoot.values()];
  }

  set(result: ReviewResult): void {
    this.byRoot.set(result.root, result);
    this.changes.fire();
  }

  dispose(): void {
    this.changes.dispose();
  }
}
