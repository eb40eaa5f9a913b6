import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { splitEditorLines } from "../../core/text/lines";
import { registerCommands } from "../command";
import { requireModel } from "../model/require-model";
import type { ModelServices } from "../model/services";
import { withCancellableProgress } from "../progress";
import type { Services } from "../services";
import { uriOf } from "../uris";
import { findingAtCursor, type FindingHint } from "./actions";
import { FixPreview } from "./fix-preview";

export function registerFix(services: ModelServices & Pick<Services, "log" | "placements">): vscode.Disposable {
  const { log, placements } = services;
  const preview = new FixPreview();

  async function fix({ root, finding }: FindingHint = findingAtCursor(services)): Promise<void> {
    const { path = finding.rule.path } = finding;
    const document = await vscode.workspace.openTextDocument(uriOf(root, path));
    const text = document.getText();
    const placed = await placements.requireCurrent(root, finding);
    if (text.includes("\uFFFD")) {
      throw new Error(
        t`${path} is not shown in its own encoding, so an edit would damage it. Reopen it with that encoding.`,
      );
    }

    const setup = await requireModel(services, root, "fix");
    if (!setup) {
      return;
    }
    const { proposeFix } = await import("../../core/fix/propose");
    const request = {
      ...setup,
      finding: { ...finding, path },
      lines: splitEditorLines(text),
      line: placed.range.start.line + 1,
    };
    const edits = await withCancellableProgress(t`Asking for a fix…`, (signal, onProgress) =>
      proposeFix({ ...request, signal, onProgress }),
    );
    if (edits) {
      await preview.show({ document, text, edits });
    }
  }

  return vscode.Disposable.from(
    registerCommands(log, {
      "kanzaki.fix": fix,
      "kanzaki.applyFix": () => preview.apply(),
      "kanzaki.discardFix": () => preview.close(),
    }),
    preview,
  );
}
