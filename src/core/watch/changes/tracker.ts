import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { t } from "@vscode/l10n";
import type { Repository } from "../../git/repository";
import { hasObject } from "../../git/status";
import { messageOf } from "../../system/error";
import { printable } from "../../text/printable";
import type { SharedState } from "../baseline/shared-state";
import type { Baseline } from "../baseline/store";
import type { EventQueue, PendingEvents } from "../events/event-queue";
import { isIrrelevant, NO_CHANGES, scan, type Changes } from "./changes";
import { mayBeHalfSaved, SAVE_MS } from "./half-saved";
import { EVERYTHING, scopeOf } from "./scope";

/** Git fails on a file that is replaced while it reads, so a failure is reported only if it repeats. */
const ATTEMPTS = 3;

/** Keeps the changes in step with the disk and the shared baseline. */
export class ChangeTracker {
  changes: Changes = NO_CHANGES;
  /** Why `changes` is out of date. */
  problem: string | undefined;
  /** The baseline that `changes` was read against. */
  baseline: SharedState["baseline"];
  /** The id of a baseline that replaced a lost one. A notice shows until the user resets it. */
  replacedBaseline: string | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly shared: SharedState,
    private readonly events: EventQueue,
  ) {
    this.baseline = shared.baseline;
  }

  get notice(): string | undefined {
    const lost = t`The baseline's commit is no longer in the repository, so the baseline was reset to HEAD.`;
    return branchNotice(this.baseline, this.changes) ?? (this.replacedBaseline === this.baseline.id ? lost : undefined);
  }

  /** Handles the queued events, and returns the number of paths. After a failure they are queued again. */
  async update(): Promise<number> {
    const pending = this.events.take();
    const paths = [...pending.paths].filter((path) => !isIrrelevant(this.changes, path));
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      try {
        if (attempt === ATTEMPTS) {
          await this.replaceLostBaseline();
        }
        await this.read(paths, pending);
        this.problem = undefined;
        return paths.length;
      } catch (error) {
        this.problem = attempt === ATTEMPTS ? this.explain(error) : this.problem;
      }
    }
    this.events.put(pending);
    return paths.length;
  }

  /** Like `update`, but waits a moment and updates again if a file looks half saved. */
  async updateWhenSaved(): Promise<number> {
    const previous = this.changes;
    const savedBy = performance.now() + SAVE_MS;
    const paths = await this.update();
    if (!mayBeHalfSaved(previous, this.changes)) {
      return paths;
    }
    await sleep(Math.max(0, savedBy - performance.now()));
    return paths + (await this.update());
  }

  private async read(paths: string[], { hasNewSettings }: PendingEvents): Promise<void> {
    await this.shared.reload();
    // A move of HEAD is reported as the root.
    if (paths.includes("")) {
      await this.shared.followBase();
    }
    const { baseline } = this.shared;
    const isReset = baseline.id !== this.baseline.id || baseline.branch !== this.baseline.branch;
    if (isReset || paths.length > 0) {
      const isWhole = isReset || hasNewSettings || paths.some((path) => path.endsWith(".gitattributes"));
      const scope = isWhole ? EVERYTHING : scopeOf(this.repository.root, paths);
      const changes = await scan(this.repository, baseline.id, isWhole ? NO_CHANGES : this.changes, scope);
      if (changes.branch !== this.changes.branch) {
        await this.shared.followNewBranch(changes.branch);
      }
      this.changes = changes;
    }
    // Another watcher may have reset the baseline during the scan. The next update reads against that one.
    this.baseline = this.shared.baseline.id === baseline.id ? this.shared.baseline : baseline;
  }

  private explain(error: unknown): string {
    return existsSync(this.repository.root) ? messageOf(error) : t`The folder of this worktree was removed.`;
  }

  /** A rebase leaves the baseline's commit behind, and git may prune it in the end. */
  private async replaceLostBaseline(): Promise<void> {
    if (!(await hasObject(this.repository, this.shared.baseline.id))) {
      await this.shared.resetBaseline();
      this.replacedBaseline = this.shared.baseline.id;
    }
  }
}

function branchNotice(baseline: Baseline, { branch, isRebasing }: Changes): string | undefined {
  if (baseline.base !== undefined || branch === baseline.branch || (branch === undefined && isRebasing)) {
    return undefined;
  }
  return branch === undefined
    ? t`HEAD is on no branch now. Changes are still shown against the old baseline until you reset it.`
    : t`The branch is now ${printable(branch)}. Changes are still shown against the old baseline until you reset it.`;
}
