import * as vscode from "vscode";
import { Live } from "../../core/live/live";
import type { Action } from "../../core/watch/actions";
import { Batch } from "../batch";
import { gitApi } from "../git-extension";
import type { Services } from "../services";
import { LiveDiff } from "./diff";
import { reportEvents } from "./events";
import { KEYS } from "./keys";
import type { LiveList } from "./list";
import { Summary } from "./summary";
import { closeTabs, focusTab, rememberTab, restoreTab } from "./tab";

/** The list and the status bar let the editor draw the diff first, but do not wait for one that is slow. */
const SUMMARY_DELAY_MS = { afterDiff: 30, afterChange: 250 };

/** One repository's live view, from Watch Changes to Stop Watching. */
export class Session implements vscode.Disposable {
  private readonly diff: LiveDiff;
  private readonly parts: { dispose(): unknown }[];

  private constructor(
    readonly root: string,
    private readonly live: Live,
    list: LiveList,
    private readonly services: Services,
  ) {
    const summary = new Summary(live, list);
    const summing = new Batch(SUMMARY_DELAY_MS.afterDiff, () => summary.draw(), services.log);
    const overdue = new Batch(SUMMARY_DELAY_MS.afterChange, () => summing.add(), services.log);
    this.diff = new LiveDiff(live, services, () => summing.add());
    this.parts = [
      reportEvents(live, services.log),
      services.scars.onDidLeaveScar((scar) => scar.root === root && live.watch.remember(scar)),
      this.diff,
      summing,
      overdue,
      summary,
    ];

    live.onChange(() => {
      this.diff.draw();
      overdue.add();
    });
    this.diff.draw();
    summary.draw();
  }

  static async start(root: string, resume: boolean, list: LiveList, services: Services): Promise<Session> {
    const { context, log } = services;
    const live = await Live.start(root, { resume, gitPath: (await gitApi())?.git.path });
    const session = new Session(root, live, list, services);
    if (resume) {
      await restoreTab(context.workspaceState).catch((error: unknown) => log.warn(String(error)));
    }
    session.parts.push(rememberTab(context.workspaceState));
    return session;
  }

  /** Puts the keyboard in the diff, at a row of the list if one was chosen. */
  async show(key?: string): Promise<void> {
    if (key !== undefined) {
      await this.live.select(key);
    }
    await focusTab();
  }

  async press(action: Action, argument?: unknown): Promise<void> {
    await KEYS[action](this.live, await this.diff.pointed(), this.services, argument);
  }

  async stop(): Promise<void> {
    await Promise.all([this.end(), closeTabs(this.services.context.workspaceState)]);
  }

  /** Leaves what a reload needs to go on. */
  dispose(): void {
    void this.end();
  }

  private end(): Promise<void> {
    vscode.Disposable.from(...this.parts).dispose();
    return this.live.stop();
  }
}
