import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import * as vscode from "vscode";
import { Live, type BaselineChoice, type Bookmark } from "../../core/watch";
import { noOtherWorktree } from "../../core/worktrees/wording";
import { WorktreeList } from "../../core/worktrees/worktree-list";
import { gitApi } from "../git-extension";
import type { Services } from "../services";
import { ACTION_HANDLERS, SEEKING, type SessionAction } from "./actions";
import type { LiveFileSystem } from "./diff/file-system";
import { LiveDiff } from "./diff/live-diff";
import { focusTab } from "./diff/tab";
import { reportFileEvents } from "./file-events";
import type { LiveList } from "./overview/list";
import { Overview } from "./overview/overview";

/** The key, in the workspace state, of where the view is paused. */
const PAUSED_AT = "livePausedAt";

/** The list and the file system are made at activation, and serve every session. */
export interface SessionServices extends Omit<Services, "loadSetup" | "reviewer"> {
  list: LiveList;
  files: LiveFileSystem;
}

/**
 * One repository's live view, from Watch Changes to Stop Watching. File events and keys change core's `Live`. After
 * each change, the diff and the overview draw it again.
 */
export class Session {
  private readonly diff: LiveDiff;
  private readonly parts: vscode.Disposable;
  private readonly inOrder = pLimit(1);

  private constructor(
    readonly root: string,
    private readonly live: Live,
    private readonly worktrees: WorktreeList,
    private readonly services: SessionServices,
  ) {
    const overview = new Overview(live, worktrees, services);
    this.diff = new LiveDiff(live, services.files, services);
    this.parts = vscode.Disposable.from(
      reportFileEvents(live, services.log),
      services.scars.onDidLeaveScar((scar) => scar.root === root && live.watch.remember(scar)),
      services.results.onDidChange(() => overview.draw()),
      this.diff,
      overview,
    );

    const draw = () => {
      this.diff.draw();
      overview.draw();
      this.saveBookmark();
    };
    live.onChange(draw);
    worktrees.follow(live.watch, () => overview.draw());
    draw();
  }

  static async start(root: string, choice: BaselineChoice, services: SessionServices): Promise<Session> {
    const live = await Live.start(root, { ...choice, gitPath: (await gitApi())?.git.path });
    const bookmark = services.context.workspaceState.get<Bookmark>(PAUSED_AT);
    if (choice.resume && bookmark) {
      await live.returnTo(bookmark);
    }
    return new Session(root, live, new WorktreeList(), services);
  }

  /** Ends this session for one in a worktree: that of this root, or the next or previous. A failure ends nothing. */
  async switchWorktree(target: string | 1 | -1): Promise<Session> {
    const { worktrees } = this;
    const root = typeof target === "string" ? target : await worktrees.neighbour(target);
    if (root === undefined) {
      throw new Error(noOtherWorktree());
    }
    if (root === this.root) {
      return this;
    }
    const live = await Live.start(root, await worktrees.optionsFor(root));
    await this.leave().catch(() => undefined);
    return new Session(root, live, worktrees, this.services);
  }

  /** Puts the keyboard in the diff, at a row of the list if one was chosen. */
  async show(rowId?: string): Promise<void> {
    if (rowId !== undefined) {
      await this.live.select(rowId);
    }
    await focusTab(this.live.shown?.position.line ?? 1);
  }

  /** Quick keys arrive together. Each must start, though not finish, before the next one reads the position. */
  async run(action: SessionAction, argument?: unknown): Promise<void> {
    const { running } = await this.inOrder(async () => {
      const started = ACTION_HANDLERS[action](this.live, await this.diff.target(), this.services, argument);
      return { running: SEEKING.includes(action) ? await started : started };
    });
    await running;
  }

  stop(): Promise<void> {
    this.worktrees.stop();
    return this.leave();
  }

  private saveBookmark(): void {
    const { workspaceState } = this.services.context;
    const { bookmark } = this.live;
    if (!isDeepStrictEqual(bookmark, workspaceState.get(PAUSED_AT))) {
      void workspaceState.update(PAUSED_AT, bookmark);
    }
  }

  private leave(): Promise<void> {
    this.parts.dispose();
    return this.live.stop();
  }
}
