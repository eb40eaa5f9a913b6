import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Estimate } from "../../../../core/review";
import { markUnconfirmed, refreshState, trackReview, type ReviewState } from "../../../../core/review/run/state";
import { Thread } from "../../../../core/threads/thread";
import type { Watch } from "../../../../core/watch";
import type { ReviewJobs } from "./worker";

/** Each refresh runs git, and an agent may write for minutes. */
const REFRESH_PAUSE_MS = 300;

/** The review of the change since the baseline: the one that runs, and the last one that finished. */
export class Reviewer {
  running: ReviewState | undefined;
  last: ReviewState | undefined;
  isSummaryShown = false;
  // What the thread prints must not reach the screen.
  private readonly thread = new Thread<ReviewJobs>(join(__dirname, "kizu-review.js"), { stdout: true, stderr: true });
  private cancellation = new AbortController();
  private refreshing = Promise.resolve();
  private isRefreshQueued = false;

  constructor(
    private readonly watch: Watch,
    private readonly onChange: () => void,
  ) {
    watch.onChange(() => this.refreshSoon());
  }

  async review(bugs: boolean, confirmed?: Estimate): Promise<void> {
    const input = { ...this.input, bugs };
    const { signal } = (this.cancellation = new AbortController());
    this.isSummaryShown = false;
    const finished = await trackReview(
      { ...input, signal },
      (context) => this.thread.run("review", { ...input, confirmed }, context),
      (running) => {
        this.running = running;
        this.onChange();
      },
    );
    // The files may have changed during the review.
    const refreshed = signal.aborted ? finished : await this.refreshed(finished);
    if (!signal.aborted) {
      this.running = undefined;
      this.last = refreshed;
      this.isSummaryShown = true;
      this.refreshSoon();
      this.onChange();
    }
  }

  /** Resolves when its requests and programs have ended. */
  cancel(): Promise<void> {
    this.running = undefined;
    this.cancellation.abort();
    return this.thread.stop();
  }

  /** Finds out whether the last review is out of date. A burst of calls causes only a few refreshes. */
  refreshSoon(): void {
    if (this.last?.result && !this.isRefreshQueued) {
      this.isRefreshQueued = true;
      this.refreshing = this.refreshing.then(() => this.refresh()).then(() => sleep(REFRESH_PAUSE_MS));
    }
  }

  private get input() {
    return { root: this.watch.repository.root, source: this.watch.source };
  }

  private async refresh(): Promise<void> {
    this.isRefreshQueued = false;
    const { last } = this;
    const refreshed = last && (await this.refreshed(last));
    if (this.last === last && refreshed !== last) {
      this.last = refreshed;
      this.onChange();
    }
  }

  private async refreshed(state: ReviewState): Promise<ReviewState> {
    const { repository } = this.watch;
    try {
      const now = await this.thread.run("fingerprint", this.input);
      return await refreshState(state, now, { root: repository.root, repository });
    } catch (error) {
      return markUnconfirmed(state, error);
    }
  }
}
