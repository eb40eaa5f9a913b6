import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { Repository } from "../git/repository";
import { readHead } from "../git/status";
import { hasErrno } from "../system/error";
import { readStore, updateStore, type Baseline, type Stored } from "./store";

/** One watcher's part in the baseline and the seen marks of a working tree. */
export class Shared {
  private readonly self = { id: randomUUID(), host: hostname(), pid: process.pid };

  private constructor(
    private readonly repository: Repository,
    private stored: Stored,
  ) {}

  /** Starts from HEAD, unless it resumes or someone is watching already. */
  static async join(repository: Repository, resume: boolean): Promise<Shared> {
    const head = await readHead(repository);
    const shared = new Shared(repository, { version: 1, baseline: head, seen: [], watchers: [] });
    await shared.update(({ baseline, watchers }) => {
      const others = watchers.filter(mayBeRunning);
      return { baseline: resume || others.length > 0 ? baseline : head, watchers: [...others, shared.self] };
    });
    return shared;
  }

  get baseline(): Baseline {
    return this.stored.baseline;
  }

  get seen(): string[] {
    return this.stored.seen;
  }

  reload(): void {
    this.stored = readStore(this.repository) ?? this.stored;
  }

  async resetBaseline(): Promise<void> {
    const baseline = await readHead(this.repository);
    await this.update(() => ({ baseline }));
  }

  setSeen(id: string, isSeen: boolean): Promise<void> {
    return this.update(({ seen }) => ({ seen: [...seen.filter((other) => other !== id), ...(isSeen ? [id] : [])] }));
  }

  leave(): Promise<void> {
    return this.update(({ watchers }) => ({ watchers: watchers.filter(({ id }) => id !== this.self.id) }));
  }

  private async update(change: (stored: Stored) => Partial<Stored>): Promise<void> {
    this.stored = await updateStore(this.repository, this.stored, change);
  }
}

/** In doubt it is, since an old baseline only shows more, and a new one would hide changes from that watcher. */
function mayBeRunning({ host, pid }: Stored["watchers"][number]): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return host !== hostname() || process.kill(pid, 0);
  } catch (error) {
    return !hasErrno(error, "ESRCH");
  }
}
