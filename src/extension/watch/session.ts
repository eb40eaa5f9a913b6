import * as vscode from "vscode";
import { Live } from "../../core/watch";
import type { Action } from "../../core/watch/actions";
import { gitApi } from "../git-extension";
import type { Services } from "../services";
import { ACTION_HANDLERS } from "./actions";
import type { LiveFileSystem } from "./diff/file-system";
import { LiveDiff } from "./diff/live-diff";
import { focusTab } from "./diff/tab";
import { reportFileEvents } from "./file-events";
import type { LiveList } from "./overview/list";
import { Overview } from "./overview/overview";

/** The list and the file system are made at activation, and serve every session. */
export interface SessionServices extends Pick<Services, "log" | "repositories" | "scars" | "thread"> {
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

  private constructor(
    readonly root: string,
    private readonly live: Live,
    private readonly services: SessionServices,
  ) {
    const overview = new Overview(live, services.list, services.log);
    this.diff = new LiveDiff(live, services.files, services);
    this.parts = vscode.Disposable.from(
      reportFileEvents(live, services.log),
      services.scars.onDidLeaveScar((scar) => scar.root === root && live.watch.remember(scar)),
      this.diff,
      overview,
    );

    const draw = () => {
      this.diff.draw();
      overview.draw();
    };
    live.onChange(draw);
    draw();
  }

  static async start(root: string, resume: boolean, services: SessionServices): Promise<Session> {
    const live = await Live.start(root, { resume, gitPath: (await gitApi())?.git.path });
    return new Session(root, live, services);
  }

  /** Puts the keyboard in the diff, at a row of the list if one was chosen. */
  async show(rowId?: string): Promise<void> {
    if (rowId !== undefined) {
      await this.live.select(rowId);
    }
    await focusTab(this.live.shown?.position.line ?? 1);
  }

  async run(action: Action, argument?: unknown): Promise<void> {
    await ACTION_HANDLERS[action](this.live, await this.diff.target(), this.services, argument);
  }

  stop(): Promise<void> {
    this.parts.dispose();
    return this.live.stop();
  }
}
