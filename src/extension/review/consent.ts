// What a review may have to ask the user before it sends anything.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Estimate } from "../../core/review";
import { plainText } from "../plain-text";
import type { Services } from "../services";

/** Reviews that start together, in several repositories, share one question. */
let choosing: Promise<boolean> | undefined;

export function askForModel(services: Services, root: string): Promise<boolean> {
  const why = t`Where may your code go? Press Escape to use only the pattern rules`;
  return (choosing ??= import("../model/choose")
    .then(({ chooseModel }) => chooseModel(services, root, why))
    .finally(() => (choosing = undefined)));
}

export async function confirmSize(estimate: Estimate, model = ""): Promise<boolean> {
  const { files, requests, inputTokens, outputTokens } = estimate;
  const detail = [
    t`Model: ${plainText(model)}`,
    t`Files to send: ${files.toLocaleString()}`,
    t`Requests: about ${requests.toLocaleString()}`,
    t`Tokens: about ${inputTokens.toLocaleString()} in and ${outputTokens.toLocaleString()} out`,
  ].join("\n");
  const question = t`This review is unusually large. Send it?`;
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, t`Review`)) !== undefined;
}
