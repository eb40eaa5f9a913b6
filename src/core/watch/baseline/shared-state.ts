import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import type { Repository } from "../../git/repository";
import { hasStayedInPlace } from "../../git/status";
import type { Hunk } from "../changes/hunks";
import { markOf } from "../seen";
import { baselineAt, chooseBaseline, followBase, mayBeRunning, type BaselineChoice } from "./choose";
import { readStore, storePath, updateStore, type Baseline, type StoredState } from "./store";

/** One watcher's access to the baseline and seen marks, which all watchers of a working tree share. */
export class SharedState {
  private readonly self = { id: randomUUID(), host: hostname(), pid: process.pid };

  private constructor(
    private readonly repository: Repository,
    private stored: StoredState,
  ) {}

  static async join(repository: Repository, choice: BaselineChoice): Promise<SharedState> {
    const chosen = await chooseBaseline(repository, readStore(repository), choice);
    const shared = new SharedState(repository, { baseline: chosen, seen: [], watchers: [] });
    await shared.update(({ baseline, watchers }) => {
      const others = watchers.filter(mayBeRunning);
      // Another watcher may have started in the meantime.
      return { baseline: others.length > 0 && choice.base === undefined ? baseline : chosen, watchers: others };
    });
    return shared;
  }

  get baseline(): Baseline {
    return this.stored.baseline;
  }

  get seen(): string[] {
    return this.stored.seen;
  }

  /** Rewrites a damaged store. Otherwise the next watcher to join would move everyone's baseline to HEAD. */
  async reload(): Promise<void> {
    const stored = readStore(this.repository);
    if (stored) {
      this.stored = stored;
    } else if (this.isOnDisk) {
      await this.update(() => ({})).catch(() => undefined);
    }
  }

  async resetBaseline(base?: string): Promise<void> {
    const baseline = await baselineAt(this.repository, base);
    await this.update(() => ({ baseline }));
  }

  setBaseline(baseline: Baseline): Promise<void> {
    return this.update(() => ({ baseline }));
  }

  /** After `git checkout -b` or a rename, the work goes on under a new name. That is no switch to warn of. */
  async followNewBranch(branch: string | undefined): Promise<void> {
    const old = this.baseline.branch;
    if (branch !== undefined && branch !== old && (await hasStayedInPlace(this.repository, old))) {
      await this.update(({ baseline }) => (baseline.branch === old ? { baseline: { ...baseline, branch } } : {}));
    }
  }

  async followBase(): Promise<void> {
    const moved = await followBase(this.repository, this.baseline);
    if (moved.id !== this.baseline.id) {
      await this.update(({ baseline }) => (baseline.base === moved.base ? { baseline: moved } : {}));
    }
  }

  setSeen(hunk: Hunk, isSeen: boolean): Promise<void> {
    const mark = markOf(hunk);
    const isOther = (id: string) => id !== mark && id !== hunk.id;
    return this.update(({ seen }) => ({ seen: [...seen.filter(isOther), ...(isSeen ? [mark] : [])] }));
  }

  /** Writes nothing if the store is gone, since that would create a deleted repository's folder again. */
  async leave(): Promise<void> {
    if (this.isOnDisk) {
      await updateStore(this.repository, this.stored, ({ watchers }) => ({ watchers: this.othersOf(watchers) }));
    }
  }

  private get isOnDisk(): boolean {
    return existsSync(storePath(this.repository));
  }

  private othersOf(watchers: StoredState["watchers"]): StoredState["watchers"] {
    return watchers.filter(({ id }) => id !== this.self.id);
  }

  /** Each write also records that this watcher is still running. */
  private async update(change: (stored: StoredState) => Partial<StoredState>): Promise<void> {
    this.stored = await updateStore(this.repository, this.stored, (stored) => {
      const { watchers = stored.watchers, ...rest } = change(stored);
      return { ...rest, watchers: [...this.othersOf(watchers), { ...this.self, time: Date.now() }] };
    });
  }
}
