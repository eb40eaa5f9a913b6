// Threads at a line, through the Comments API. Each feature that has some adds a `ThreadSource`.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";

export interface LineThread extends Pick<vscode.CommentThread, "label" | "contextValue" | "comments" | "canReply"> {
  /** Identifies it among its source's threads in one document. */
  key: string;
  line: number;
  /** It opens or closes when this changes. In between, that is up to the user. */
  isOpen: boolean;
  /** A command in the thread's menu receives the thread, with these fields added. */
  hint: object;
}

export interface ThreadSource {
  threadsIn(uri: vscode.Uri): LineThread[];
  onDidChange: vscode.Event<vscode.Uri>;
}

const CONTROLLER = "kanzaki";

interface Shown {
  thread: vscode.CommentThread;
  wanted: LineThread;
}

/** Only open documents get threads, since a large review has thousands. */
export class CommentThreads implements vscode.Disposable {
  private controller: vscode.CommentController | undefined;
  private readonly sources = new Map<ThreadSource, number>();
  private sourceCount = 0;
  /** By document, and then by source and key. */
  private readonly shown = new Map<string, Map<string, Shown>>();
  private readonly listeners = [
    vscode.workspace.onDidOpenTextDocument(({ uri }) => this.update(uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.show(uri, new Map())),
  ];

  add(source: ThreadSource): vscode.Disposable {
    this.sources.set(source, this.sourceCount++);
    const listener = source.onDidChange((uri) => {
      if (vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri.toString())) {
        this.update(uri);
      }
    });
    return vscode.Disposable.from(listener, { dispose: () => this.sources.delete(source) });
  }

  in(uri: vscode.Uri): vscode.CommentThread[] {
    return [...(this.shown.get(uri.toString())?.values() ?? [])].map(({ thread }) => thread);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
    this.controller?.dispose();
  }

  private update(uri: vscode.Uri): void {
    const entries = [...this.sources].flatMap(([source, index]) =>
      source.threadsIn(uri).map((it) => [`${index} ${it.key}`, it] as const),
    );
    this.show(uri, new Map(entries));
  }

  /** A thread that stays is changed in place, so that it keeps a reply that is being typed. */
  private show(uri: vscode.Uri, threads: Map<string, LineThread>): void {
    const previous = this.shown.get(uri.toString());
    previous?.forEach(({ thread }, key) => threads.has(key) || thread.dispose());
    this.shown.delete(uri.toString());

    const next = new Map([...threads].map(([key, wanted]) => [key, this.draw(uri, wanted, previous?.get(key))]));
    if (next.size > 0) {
      this.shown.set(uri.toString(), next);
    }
  }

  private draw(uri: vscode.Uri, wanted: LineThread, known: Shown | undefined): Shown {
    const { line, label, contextValue, comments, canReply, isOpen, hint } = wanted;
    const range = new vscode.Range(line - 1, 0, line - 1, 0);
    // Created late, so that a window with nothing to show gets no Comments panel.
    this.controller ??= createController();
    // A thread that starts empty would open its reply box, and take the keyboard.
    const thread = known?.thread ?? this.controller.createCommentThread(uri, range, comments);

    Object.assign(thread, hint, { range, label, contextValue, canReply });
    if (JSON.stringify(comments) !== JSON.stringify(known?.wanted.comments)) {
      thread.comments = comments;
    }
    if (isOpen !== known?.wanted.isOpen) {
      thread.collapsibleState = vscode.CommentThreadCollapsibleState[isOpen ? "Expanded" : "Collapsed"];
    }
    return { thread, wanted };
  }
}

/** The box in which a reply is typed is a document too. */
export function isReplyBox({ scheme, authority }: vscode.Uri): boolean {
  return scheme === "comment" && authority === CONTROLLER;
}

function createController(): vscode.CommentController {
  const controller = vscode.comments.createCommentController(CONTROLLER, "Kanzaki");
  controller.options = { prompt: t`Reply to the agent…`, placeHolder: t`What should the agent do here?` };
  return controller;
}
