import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import type { Repository } from "../../git/repository";
import { readHead } from "../../git/status";
import { hasErrno } from "../../system/error";
import { readStore, storePath, updateStore, type Baseline, type StoredState } from "./store";

/** A process on another host cannot be asked, and that host may be a container that is long gone. */
const OTHER_HOST_MS = 24 * 60 * 60 * 1000;

/** One watcher's part in the baseline and the seen marks of a working tree. */
export class SharedState {
  private readonly self = { id: randomUUID(), host: hostname(), pid: process.pid };

  private constructor(
    private readonly repository: Repository,
    private stored: StoredState,
  ) {}

  /** Starts from HEAD, unless it resumes or someone is watching already. */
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

  /** Mends a damaged store, from which the next watcher would move the baseline to HEAD for all. */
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

  /** Writes nothing once the store is gone, which would bring back the folder of a deleted repository. */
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

  /** Each write also says that this watcher is still there. */
  private async update(change: (stored: StoredState) => Partial<StoredState>): Promise<void> {
    this.stored = await updateStore(this.repository, this.stored, (stored) => {
      const { watchers = stored.watchers, ...rest } = change(stored);
      return { ...rest, watchers: [...this.othersOf(watchers), { ...this.self, time: Date.now() }] };
    });
  }
}

/** In doubt it is, since an old baseline only shows more, and a new one would hide changes from that watcher. */
function mayBeRunning({ host, pid, time = 0 }: StoredState["watchers"][number]): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return host === hostname() ? process.kill(pid, 0) : Date.now() - time < OTHER_HOST_MS;
  } catch (error) {
    return !hasErrno(error, "ESRCH");
  }
}
