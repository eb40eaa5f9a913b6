import * as vscode from "vscode";
import { Placements } from "./findings/placements";
import type { LoadSetup } from "./model/setup";
import { Repositories } from "./repositories";
import { Results } from "./results";
import { Reviewer } from "./review/reviewer";
import { ScarIndex } from "./scars/scar-index";
import { CommentThreads } from "./comment-threads";
import { createCoreThread, type CoreThread } from "./worker/thread";

/** What the features share. Each feature picks the ones that it needs. */
export interface Services {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  thread: CoreThread;
  repositories: Repositories;
  loadSetup: LoadSetup;
  results: Results;
  reviewer: Reviewer;
  placements: Placements;
  scars: ScarIndex;
  commentThreads: CommentThreads;
}

export function createServices(context: vscode.ExtensionContext): Services {
  const log = vscode.window.createOutputChannel("Kanzaki", { log: true });
  const thread = createCoreThread(context.asAbsolutePath("dist/worker.js"), log);
  const repositories = new Repositories(log);
  const loadSetup: LoadSetup = async (root, options) =>
    (await import("./model/setup")).editorSetup(context.secrets, root, options);
  const results = new Results(context.workspaceState);
  const reviewer = new Reviewer(thread, results, loadSetup, log);
  const placements = new Placements(thread, results, repositories, log);
  const scars = new ScarIndex({ log, thread, repositories });
  const commentThreads = new CommentThreads();

  context.subscriptions.push(
    commentThreads,
    scars,
    reviewer,
    placements,
    repositories,
    results,
    { dispose: () => thread.stop() },
    log,
  );
  return { context, log, thread, repositories, loadSetup, results, reviewer, placements, scars, commentThreads };
}
