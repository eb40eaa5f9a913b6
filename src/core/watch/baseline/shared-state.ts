import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import type { Repository } from "../../git/repository";
import { readHead } from "../../git/status";
import { hasErrno } from "../../system/error";
import { readStore, storePath, updateStore, type Baseline, type StoredState } from "./store";

/** How long a watcher on another host counts as running. Its process cannot be checked from here. */
const OTHER_HOST_MS = 24 * 60 * 60 * 1000;

/** One watcher's access to the baseline and seen marks, which all watchers of a working tree share. */
export class SharedState {
  private readonly self = { id: randomUUID(), host: hostname(), pid: process.pid };

  private constructor(
    private readonly repository: Repository,
    private stored: StoredState,
  ) {}

  /** The baseline becomes HEAD, unless `resume` is set or another watcher is running. */
  static async join(repository: Repository, resume: boolean): Promise<SharedState> {
    const head = await readHead(repository);
    const shared = new SharedState(repository, { baseline: head, seen: [], watchers: [] });
    await shared.update(({ baseline, watchers }) => {
      const others = watchers.filter(mayBeRunning);
      return { baseline: resume || others.length > 0 ? baseline : head, watchers: others };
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

  async resetBaseline(): Promise<void> {
    const baseline = await readHead(this.repository);
    await this.update(() => ({ baseline }));
  }

  setSeen(id: string, isSeen: boolean): Promise<void> {
    return this.update(({ seen }) => ({ seen: [...seen.filter((other) => other !== id), ...(isSeen ? [id] : [])] }));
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

/** When in doubt, true. An old baseline only shows more, while a new one would hide changes from that watcher. */
function mayBeRunning({ host, pid, time = 0 }: StoredState["watchers"][number]): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return host === hostname() ? process.kill(pid, 0) : Date.now() - time < OTHER_HOST_MS;
  } catch (error) {
    return !hasErrno(error, "ESRCH");
  }
}
