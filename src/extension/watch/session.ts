import * as vscode from "vscode";
import { Live } from "../../core/live/live";
import type { Action } from "../../core/watch/actions";
import { Batch } from "../batch";
import { gitApi } from "../git-extension";
import { scarsLeft } from "../scars/left";
import type { Services } from "../services";
import { uriOf } from "../uris";
import { onEveryEvent } from "../watchers";
import { LiveDiff } from "./diff";
import { Documents } from "./documents";
import { KEYS } from "./keys";
import type { LiveList } from "./list";
import { Summary } from "./summary";
import { liveTabs } from "./tab";

const WARM_UP_DELAY_MS = 400;

/** One repository's live view, from Watch Changes to Stop Watching. */
export class Session implements vscode.Disposable {
  readonly documents: Documents;
  private readonly diff: LiveDiff;
  private readonly parts: vscode.Disposable;

  private constructor(
    readonly root: string,
    private readonly live: Live,
    list: LiveList,
    texts: vscode.EventEmitter<vscode.Uri>,
    private readonly services: Services,
  ) {
    const { log } = services;
    const warming = new Batch(WARM_UP_DELAY_MS, () => live.warmUp(), log);
    const summary = new Summary(live, list);
    this.documents = new Documents(live, texts);
    this.diff = new LiveDiff(live, this.documents, log);
    this.parts = vscode.Disposable.from(
      reportEvents(live),
      scarsLeft.event((scar) => scar.root === root && live.watch.remember(scar)),
      this.diff,
      summary,
      warming,
    );

    const draw = () => {
      this.diff.draw();
      summary.draw();
      warming.add();
    };
    live.onChange(draw);
    draw();
  }

  static async start(
    root: string,
    resume: boolean,
    list: LiveList,
    texts: vscode.EventEmitter<vscode.Uri>,
    services: Services,
  ): Promise<Session> {
    const live = await Live.start(root, { resume, gitPath: (await gitApi())?.git.path });
    return new Session(root, live, list, texts, services);
  }

  /** Puts the keyboard in the diff, at a row of the list if one was chosen. */
  async show(key?: string): Promise<void> {
    if (key !== undefined) {
      await this.live.select(key);
    }
    await this.diff.focus();
  }

  async press(action: Action): Promise<void> {
    await KEYS[action](this.live, await this.live.pointed(), this.services);
  }

  async stop(): Promise<void> {
    this.parts.dispose();
    await Promise.all([vscode.window.tabGroups.close(liveTabs()), this.live.stop()]);
  }

  dispose(): void {
    this.parts.dispose();
    void this.live.stop();
  }
}

function reportEvents(live: Live): vscode.Disposable {
  const { root } = live.watch.repository;
  const watch = (folder: vscode.Uri, names: string) => {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, names));
    return onEveryEvent(watcher, ({ fsPath }) => live.report(fsPath));
  };
  // A new watcher takes a moment to start, and the editor's says nothing of what `files.watcherExclude` names.
  const lookAgain = () => live.report(root);
  const started = setTimeout(lookAgain, 1000);
  return vscode.Disposable.from(
    watch(uriOf(root, ""), "**"),
    ...live.gitFolders.map((folder) => watch(vscode.Uri.file(folder), "*")),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && lookAgain()),
    { dispose: () => clearTimeout(started) },
  );
}
