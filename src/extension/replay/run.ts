// Asks how many commits to replay, shows the cost, and runs the replay on the core thread.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Replay, ReplayEstimate, ReplayProgress } from "../../core/replay/replay";
import { toRules, type ParsedRules } from "../../core/rules";
import type { ModelServices } from "../model/services";
import { withCancellableProgress } from "../progress";
import { describeEstimate } from "../review/estimate";
import { setupForRules } from "../rules/setup-for-rules";
import type { Services } from "../services";
import { lendModel } from "../worker/lend-model";

export type ReplayServices = ModelServices & Pick<Services, "log" | "thread">;

const COMMIT_COUNTS = [10, 50, 200];

/** Replays the rules on `lines`, saved or not. Resolves to nothing if the user backs out. */
export async function runReplay(
  services: ReplayServices,
  document: vscode.TextDocument,
  parsed: ParsedRules,
  lines: number[],
): Promise<{ root: string; replay: Replay } | undefined> {
  const { thread } = services;
  const text = document.getText();
  const rules = toRules(parsed, { path: "", folder: "" }, []).filter(({ line }) => lines.includes(line));

  const last = await pickCount();
  const found = last && (await setupForRules(services, document.uri, rules, "replay"));
  if (!found) {
    return undefined;
  }

  const { setup, path } = found;
  const written = { path, text, lines };
  const { input, callbacks } = lendModel(setup);
  const replay = await withCancellableProgress(t`Replaying`, (signal, showWait, notification) => {
    const showBar = progressBar(notification);
    return thread.run(
      "replay",
      { ...input, written, last },
      {
        ...callbacks,
        signal,
        onStep: (progress) => (progress.waitSeconds ? showWait(progress) : showBar(progress)),
        confirm: (estimate) => confirmCost(estimate, setup.model.name),
      },
    );
  });
  return replay?.leftOut === 0 ? { root: setup.project.root, replay } : undefined;
}

async function pickCount(): Promise<number | undefined> {
  const items = COMMIT_COUNTS.map((count) => ({ count, label: t`The last ${count} commits` }));
  const placeHolder = t`You see the cost before anything is sent`;
  return (await vscode.window.showQuickPick(items, { title: t`Replay`, placeHolder }))?.count;
}

async function confirmCost(estimate: ReplayEstimate, model: string): Promise<boolean> {
  const detail = describeEstimate(estimate, model, t`Commits to send: ${estimate.commits}`);
  const question = t`The model must read past commits. Send them?`;
  return (await vscode.window.showInformationMessage(question, { modal: true, detail }, t`Replay`)) !== undefined;
}

/** The editor's bar cannot go back, so reading fills its first fifth and asking the rest. */
function progressBar(notification: vscode.Progress<{ message: string; increment: number }>) {
  let shown = 0;
  return ({ step, done, total }: ReplayProgress) => {
    const isReading = step === "reading";
    const percent = isReading ? (20 * done) / total : 20 + (80 * done) / total;
    const message = isReading ? t`Read ${done} of ${total} commits` : t`Reviewed ${done} of ${total} commits`;
    notification.report({ message, increment: percent - shown });
    shown = percent;
  };
}
