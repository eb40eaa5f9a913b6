import * as vscode from "vscode";
import type { Basics } from "./basics";
import { Placements } from "./findings/placements";
import { Repositories } from "./repositories";
import { Results } from "./results";
import { Reviewer } from "./review/reviewer";
import { ScarIndex } from "./scars/scar-index";
import { CoreThread } from "./worker/thread";

/** What the features share. */
export interface Services extends Basics {
  reviewer: Reviewer;
  placements: Placements;
  scars: ScarIndex;
}

export function createServices(context: vscode.ExtensionContext): Services {
  const log = vscode.window.createOutputChannel("Kanzaki", { log: true });
  const thread = new CoreThread(context.asAbsolutePath("dist/worker.js"), log);
  const repositories = new Repositories(log);
  const results = new Results();
  const reviewer = new Reviewer({ context, log, thread, results });
  const placements = new Placements({ log, thread, repositories, results });
  const scars = new ScarIndex({ log, thread, repositories });

  context.subscriptions.push(scars, reviewer, placements, repositories, results, thread, log);
  return { context, log, thread, repositories, results, reviewer, placements, scars };
}
