import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { writtenAt } from "../../../../core/storage/disk";
import { digest } from "../../../../core/system/digest";
import { memoize } from "../../../../core/system/memoize";
import type { ChangedFile, Watch } from "../../../../core/watch";
import type { Outcome } from "./outcome";
import type { Job, Message } from "./worker";

/** In input tokens, as in the editor. One stray key must not run up a bill. */
const HOLD_ABOVE = 200_000;
/** How long a cancelled review has to end its requests and programs. */
const GRACE_MS = 1000;

const stampOf = memoize((files: ChangedFile[]) => digest(files.map(({ hunks }) => hunks.map(({ id }) => id))));

/** The review of the change since the baseline: the one that runs, and how the last one ended. */
export class Reviewer {
  /** Set while one runs. */
  progress: string | undefined;
  outcome: Outcome | undefined;
  /** Why the last one has no outcome. */
  refusal: string | undefined;
  isSummaryShown = false;
  private basis = { stamp: "", time: 0 };
  private worker: Worker | undefined;

  constructor(
    private readonly watch: Watch,
    private readonly onChange: () => void,
  ) {}

  /** The change or the rules may no longer be those that were reviewed. */
  get isStale(): boolean {
    const { state } = this.watch;
    // Rules that git ignores, or that lie outside the repository, are no part of the change.
    const isEdited = (path: string) => writtenAt(path) > this.basis.time;
    return (
      state.problem !== undefined ||
      this.basis.stamp !== stampOf(state.files) ||
      (this.outcome?.rulesFiles ?? []).some(isEdited)
    );
  }

  start(holdAbove = HOLD_ABOVE): void {
    const { repository, state } = this.watch;
    const time = Date.now();
    let stamp = stampOf(state.files);
    // A file that changed and changed back may have been read in between.
    const unlisten = this.watch.onChange(({ files }) => (stamp = stamp === stampOf(files) ? stamp : ""));
    const workerData: Job = { root: repository.root, baseline: state.baseline.id, holdAbove };
    const worker = new Worker(join(__dirname, "kizu-review.js"), { workerData, stdout: true, stderr: true });
    const receive = (message: Message) => {
      if ("progress" in message) {
        this.progress = worker === this.worker ? message.progress : this.progress;
      } else {
        void worker.terminate();
        if (worker === this.worker) {
          this.finish(message, { stamp, time });
        }
      }
      this.onChange();
    };
    this.worker = worker.on("message", receive).on("error", ({ message }) => receive({ refusal: message }));
    worker.once("exit", unlisten);
    this.progress = "";
    this.isSummaryShown = false;
  }

  /** Resolves when it has ended. */
  async cancel(): Promise<void> {
    const { worker } = this;
    this.worker = this.progress = undefined;
    if (worker) {
      worker.postMessage("cancel");
      setTimeout(() => void worker.terminate(), GRACE_MS);
      await new Promise((ended) => worker.once("exit", ended));
    }
  }

  private finish({ outcome, refusal }: { outcome?: Outcome; refusal?: string }, basis: Reviewer["basis"]): void {
    this.worker = this.progress = undefined;
    this.outcome = outcome;
    this.refusal = refusal;
    this.basis = basis;
    this.isSummaryShown = true;
  }
}
