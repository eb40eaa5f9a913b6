import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { ReviewResult } from "../../core/review/result";
import { registerCommands } from "../command";
import type { RootHint } from "../repositories";
import type { Services } from "../services";
import { uriOf } from "../uris";

/** The findings as instructions for a coding agent. The editor writes the file only when it is asked for. */
export function registerFeedback({
  log,
  repositories,
  results,
}: Pick<Services, "log" | "repositories" | "results">): vscode.Disposable {
  async function resultFor(hint: RootHint): Promise<ReviewResult | undefined> {
    const candidates = results.all().filter(({ findings }) => findings.length > 0);
    const root = candidates.length > 1 ? await repositories.pick(hint) : candidates[0]?.root;
    const result = candidates.find((it) => it.root === root);
    if (!result && (root ?? candidates.length === 0)) {
      throw new Error(t`There are no findings to pass on. Review a change first.`);
    }
    return result;
  }

  return registerCommands(log, {
    async "kanzaki.openFeedback"(hint: RootHint) {
      const result = await resultFor(hint);
      const path = result && (await import("../../core/report/feedback-file")).writeFeedback(result);
      if (result && path) {
        await vscode.window.showTextDocument(uriOf(result.root, path));
      }
    },
    async "kanzaki.copyFeedback"(hint: RootHint) {
      const result = await resultFor(hint);
      if (result) {
        const { renderFeedback } = await import("../../core/report/feedback");
        await vscode.env.clipboard.writeText(renderFeedback(result, new Date()));
        vscode.window.setStatusBarMessage(`$(check) ${t`Feedback copied`}`, 3000);
      }
    },
  });
}
