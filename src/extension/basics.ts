import type * as vscode from "vscode";
import type { Repositories } from "./repositories";
import type { Results } from "./results";
import type { CoreThread } from "./worker/thread";

/** The services that the others are built on. */
export interface Basics {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  thread: CoreThread;
  repositories: Repositories;
  results: Results;
}
