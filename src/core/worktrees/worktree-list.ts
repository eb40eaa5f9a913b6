import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { agentsAtWork } from "../agents/activity";
import { linkedGitDirs } from "../git/checkout";
import { listWorktrees, mainBranch, type Worktree } from "../git/worktrees";
import { recordsStore } from "../scars/records";
import { countUnread, openRepositoryToWatch, scanUnread, type Watch, type WatchOptions } from "../watch";

/** Worktrees that are not shown have no file watcher, so the list looks at them this often. */
const POLL_MS = 2000;
/** Reading their changes may take a tenth of the time. In a large repository it is done less often. */
const REST_FACTOR = 10;

export interface WorktreeSummary extends Worktree {
  isCurrent: boolean;
  /** Hunks that are not marked as seen. Undefined until they are counted, and if git fails there. */
  unread: number | undefined;
  openScars: number;
  /** The ids of the agents at work. */
  agents: string[];
}

/** A project's worktrees, for a live view that moves between them. */
export class WorktreeList {
  /** Empty while the project has only one. The array is replaced only when something in it changes. */
  summaries: WorktreeSummary[] = [];
  private worktrees: Omit<WorktreeSummary, "isCurrent" | "unread">[] = [];
  private readonly unread = new Map<string, number | undefined>();
  private readonly visited = new Set<string>();
  private watch: Watch | undefined;
  private listener = () => {};
  /** The last base that the view had. Other worktrees are compared with it, or else with the main one's branch. */
  private base: string | undefined;
  private scanAt = 0;
  private timer: NodeJS.Timeout | undefined;

  /** Makes `watch` the current one. `listener` hears of changes until the next call. */
  follow(watch: Watch, listener: () => void): void {
    const isFirst = !this.watch;
    this.watch = watch;
    this.listener = listener;
    this.visited.add(watch.repository.root);
    watch.onChange(() => this.publish());
    this.publish();
    if (isFirst) {
      void this.poll();
    }
  }

  stop(): void {
    this.watch = undefined;
    clearTimeout(this.timer);
  }

  /** The root of the next or previous worktree, going round. Undefined if there is no other. */
  async neighbour(direction: 1 | -1): Promise<string | undefined> {
    await this.list();
    const { summaries } = this;
    const next = summaries.at((summaries.findIndex((it) => it.isCurrent) + direction) % summaries.length);
    return next?.isCurrent ? undefined : next?.root;
  }

  /** How to watch a worktree. One that was shown before keeps its baseline. Another shows its branch's whole work. */
  async optionsFor(root: string): Promise<WatchOptions> {
    const { repository } = this.watch ?? {};
    const base = this.base ?? (repository && (await mainBranch(repository)));
    // A branch that is compared with itself would lose each change as it is committed.
    const isOnBase = this.worktrees.some((it) => it.root === root && it.branch === base);
    return {
      resume: this.visited.has(root),
      defaultBase: isOnBase ? undefined : base,
      gitPath: repository?.git.binary,
      env: { ...repository?.git.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined },
    };
  }

  /** Reads everything again now. */
  async refresh(): Promise<void> {
    await this.list();
    const start = performance.now();
    for (const { root } of this.summaries.filter((it) => !it.isCurrent)) {
      const count = await this.scan(root).catch(() => undefined);
      if (root !== this.watch?.repository.root) {
        this.unread.set(root, count);
      }
    }
    this.scanAt = performance.now() + (performance.now() - start) * REST_FACTOR;
    this.publish();
  }

  private async poll(): Promise<void> {
    // Git fails while a worktree is being added or removed. The next look puts that right.
    await (performance.now() >= this.scanAt ? this.refresh() : this.list()).catch(() => undefined);
    if (this.watch) {
      this.timer = setTimeout(() => void this.poll(), POLL_MS).unref();
    }
  }

  private async scan(root: string): Promise<number> {
    const options = await this.optionsFor(root);
    return scanUnread(await openRepositoryToWatch(root, options), options);
  }

  /** Runs no git in a project with one worktree. */
  private async list(): Promise<void> {
    const { repository } = this.watch ?? {};
    const hasOthers = repository && (linkedGitDirs(repository.commonDir).length > 0 || !existsSync(repository.gitDir));
    const all = hasOthers ? await listWorktrees(repository) : [];
    this.worktrees = all.map((worktree) => ({
      ...worktree,
      openScars: (recordsStore(worktree.gitDir).read()?.scars ?? []).filter(({ state }) => state === "open").length,
      agents: agentsAtWork(worktree, all),
    }));
    this.publish();
  }

  private publish(): void {
    if (!this.watch) {
      return;
    }
    const { repository, state } = this.watch;
    this.base = state.baseline.base ?? this.base;
    const hasOthers = this.worktrees.some(({ root }) => root !== repository.root);
    if (hasOthers) {
      this.unread.set(repository.root, countUnread(state));
    }
    const summaries = (hasOthers ? this.worktrees : []).map((worktree) => ({
      ...worktree,
      isCurrent: worktree.root === repository.root,
      unread: this.unread.get(worktree.root),
    }));
    if (!isDeepStrictEqual(summaries, this.summaries)) {
      this.summaries = summaries;
      this.listener();
    }
  }
}
